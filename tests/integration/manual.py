"""Follows a page of the manual as its reader would.

| Block     | Is                                                                                             |
| `console` | Commands after `$ `, each with its output. `...` stands for any text, and alone for any lines. |
| `yaml`    | A file, named by the comment in its first line                                                 |
| `diff`    | An edit of the last file                                                                       |

Other blocks are illustrations, and so is YAML that names no file.
"""

from __future__ import annotations

import re
from pathlib import Path

from playbook import run_command

from lab.binaries import kubectl

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
FILE_NAME = re.compile(r"# (\S+)\n")
ASSIGNMENT = re.compile(r"\w+=\S+")
ANSIBLES_OWN = r"(PLAY|TASK) |(ok|changed|skipping|fatal): \[|included: /|\[ERROR\]: Task failed|[\w-]+ +: ok=\d"
NOT_SHOWN = re.compile(rf"{ANSIBLES_OWN}|\[[\w-]+\] (Waiting for|The cluster is) |\s*$")
FAILED_VERDICT = re.compile(r"^\[[\w-]+\] (Failed|Refused|Not verified):", re.MULTILINE)
VARYING = {r"\d{4}-\d\d-\d\dT[\d:]{8}Z": "TIME", r"(?<=\S) +": " "}

# What stands in for the reader's surroundings: an administrator beside them, and the package servers.
# Offline, the dependency on kubernetes.core is met by the copy in the ansible package.
SHELL = """
set -eu
export PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1
kubectl() { "$KUBECTL" --kubeconfig "$ADMIN_KUBECONFIG" "$@"; }
ansible-galaxy() { command ansible-galaxy "$@" --offline; }
"""


def administrator(lab) -> dict[str, Path]:
    """The environment in which a page's kubectl reaches this lab."""
    return {"KUBECTL": kubectl(), "ADMIN_KUBECONFIG": lab.admin_kubeconfig}


class Reader:
    def __init__(self, folder: Path, env: dict) -> None:
        self._folder, self._env = folder, env
        self._shell = SHELL
        self._file: Path | None = None

    def follow(self, page: str) -> None:
        steps = {"console": self._session, "yaml": self._write, "diff": self._edit}
        for language, text in BLOCK.findall(page):
            if language in steps:
                steps[language](text)

    def _write(self, text: str) -> None:
        if named := FILE_NAME.match(text):
            self._file = self._folder / named[1]
            self._file.write_text(text)

    def _edit(self, diff: str) -> None:
        self._file.write_text(edited(self._file.read_text(), diff))

    def _session(self, text: str) -> None:
        assert text.startswith("$ "), text
        for command, shown in COMMAND.findall(text):
            if ASSIGNMENT.fullmatch(command):
                self._shell += f"{command}\n"
                continue
            script = self._shell + command
            fails = FAILED_VERDICT.search(shown) is not None
            output = run_command("bash", "-c", script, cwd=self._folder, env=self._env, fails=fails).stdout
            assert not shown or shows(shown, output), f"$ {command}\nThe page shows:\n{shown}\nIt printed:\n{output}"


def edited(text: str, diff: str) -> str:
    lines = diff.splitlines(keepends=True)
    before, after = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    assert text.count(before) == 1, f"The file does not have this just once:\n{before}"
    return text.replace(before, after)


def shows(shown: str, output: str) -> bool:
    """Whether the page has the whole of the output, but for its marked cuts and what no page shows."""
    printed = "".join(f"{_steady(line)}\n" for line in output.splitlines() if not NOT_SHOWN.match(line))
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, _steady(line).split("..."))) + r"\n"
        for line in shown.splitlines()
    )
    return re.fullmatch(pattern, printed) is not None


def _steady(line: str) -> str:
    for varying, name in VARYING.items():
        line = re.sub(varying, name, line)
    return line.rstrip()
