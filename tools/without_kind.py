"""Runs a command with an empty local API server in the place of a kind cluster, so that no container engine is needed.

Usage: without_kind.py molecule test --scenario-name kind
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from lab.apiserver import ApiServer


def main(command: list[str]) -> int:
    with tempfile.TemporaryDirectory(prefix="day2net-") as folder, ApiServer(Path(folder)) as server:
        return subprocess.call(command, env={**os.environ, "DAY2NET_KIND_KUBECONFIG": str(server.admin_kubeconfig)})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
