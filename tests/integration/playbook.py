"""Runs the real ansible-playbook, as a user would, and gives back what the user would see."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from golden.files import assert_golden_text

CHECKOUT = Path(__file__).resolve().parents[2]
EXAMPLE = CHECKOUT / "examples" / "vrf-lite.yml"
# 2.19 changed how ansible-core prints warnings and failed tasks.
_CORE_VERSION = tuple(map(int, version("ansible-core").split(".")[:2]))
_GOLDEN_FOLDER = "terminal/from-2.19" if _CORE_VERSION >= (2, 19) else "terminal/before-2.19"


@dataclass(frozen=True)
class Run:
    returncode: int
    output: str
    folder: Path

    @property
    def result(self) -> dict:
        """The result file's content."""
        path = self.folder / "result.json"
        assert path.exists(), f"no result file was written:\n{self.output}"
        return json.loads(path.read_text())

    def recap(self, host: str = "localhost") -> dict[str, int]:
        """The counts in PLAY RECAP: ok, changed, failed and so on."""
        line = re.search(rf"^{re.escape(host)}\s+: (ok=.*)$", self.output, re.MULTILINE)
        assert line, f"no recap for {host}:\n{self.output}"
        return {name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", line[1])}

    def assert_golden(self, name: str) -> None:
        """Compare the whole output, less what depends on the machine: the lab's port, a file's folder and the waits."""
        output = re.sub(r"127\.0\.0\.1:\d+", "127.0.0.1:6443", self.output)
        output = re.sub(r"(?m)^included: .*/roles/", "included: roles/", output)
        lines = [line.rstrip() for line in output.splitlines() if not line.startswith("[localhost] Waiting for ")]
        assert_golden_text(f"{_GOLDEN_FOLDER}/{name}.txt", "\n".join(lines) + "\n")


def run_playbook(
    playbook: str | Path,
    *arguments: str | Path,
    workdir: Path,
    variables: dict | None = None,
    env: dict[str, str | Path | None] | None = None,
    fails: bool = False,
) -> Run:
    """Run in a new folder under `workdir`, and assert the outcome. None in `env` unsets a variable."""
    folder = Path(tempfile.mkdtemp(prefix="run-", dir=workdir))
    # In a file, since Ansible echoes its command line at high verbosity.
    extra = folder / "variables.json"
    extra.write_text(json.dumps({"day2net_result_file": str(folder / "result.json"), **(variables or {})}))
    done = run_command("ansible-playbook", playbook, *arguments, "-e", f"@{extra}", cwd=folder, env=env, fails=fails)
    assert "Traceback" not in done.stdout, done.stdout
    return Run(done.returncode, done.stdout, folder)


def run_command(
    *command: str | Path, cwd: Path, env: dict[str, str | Path | None] | None = None, fails: bool = False
) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "ANSIBLE_NOCOLOR": "1", **(env or {})}
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={name: str(value) for name, value in environment.items() if value is not None},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
        check=False,
    )
    assert (done.returncode != 0) == fails, f"exit status {done.returncode}:\n{done.stdout}"
    return done
