"""Runs a commit's own code and lab, and keeps what it stored: python -m upgrade.capture COMMIT FOLDER"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
SCRIPTS = {"format-1": "upgrade.history", "format-2": "upgrade.history_2", "format-3": "upgrade.history_3"}


def main(commit, folder):
    with tempfile.TemporaryDirectory() as home:
        release = Path(home, "ansible_collections", "day2net", "cluster")
        release.mkdir(parents=True)
        archive = subprocess.run(["git", "archive", commit], cwd=TESTS.parent, stdout=subprocess.PIPE, check=True)
        subprocess.run(["tar", "-x", "--exclude=tests/upgrade", "-C", release], input=archive.stdout, check=True)
        # The commit's lab and helpers come first. This checkout adds only what the commit lacks.
        paths = [home, *(release / "tests" / part for part in ("", "integration", "unit")), TESTS]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths)), "ANSIBLE_COLLECTIONS_PATH": home}
        command = [sys.executable, "-m", SCRIPTS[Path(folder).name], Path(folder).resolve()]
        subprocess.run(command, cwd=home, env=environment, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
