"""Runs a command, and kills it when standard input closes.

The parent holds the other end of that pipe, so the command goes when the parent does, even after a SIGKILL.
Linux's parent-death signal would not do: it follows the starting thread, and macOS has none.
"""

from __future__ import annotations

import os
import subprocess
import sys
import threading


def main(command: list[str]) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def kill_at_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        child.kill()

    threading.Thread(target=kill_at_end_of_input, daemon=True).start()
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
