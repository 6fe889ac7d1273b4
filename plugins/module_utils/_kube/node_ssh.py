"""Commands on a node over SSH, for probes."""

from __future__ import annotations

import shlex
import subprocess
from collections.abc import Callable, Sequence

from .._base.findings import Finding
from .node_pods import Outcome, access_failure

_SSH_FAILED = 255


class NodeSsh:
    def __init__(self, address_of: Callable[[str], str], arguments: Sequence[str]) -> None:
        self._address_of = address_of
        self._arguments = arguments

    def missing_permissions(self) -> list[Finding]:
        """Return nothing, because SSH needs no RBAC permissions."""
        return []

    def dry_run(self, node: str) -> None:
        """Do nothing, because SSH has no dry run."""

    def prepare(self) -> None:
        """Nothing is set up for SSH."""

    def close(self) -> None:
        """Nothing is left behind."""

    def run(self, node: str, command: Sequence[str], given: bytes = b"", seconds: float = 120) -> Outcome:
        # ssh takes the first value of each option, so the user's come before the defaults.
        defaults = ["-o", "BatchMode=yes", "-o", "ConnectTimeout=20", "-o", "User=core"]
        remote = shlex.join(["sudo", "-n", *command])
        words = ["ssh", *self._arguments, *defaults, "--", self._address_of(node), remote]
        try:
            done = subprocess.run(words, input=given, capture_output=True, timeout=seconds, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            reason = (
                f"ssh gave no answer in {seconds:g} s" if isinstance(error, subprocess.TimeoutExpired) else str(error)
            )
            raise access_failure(node, reason) from None
        if done.returncode == _SSH_FAILED:
            raise access_failure(node, " ".join(done.stderr.decode(errors="replace").split()))
        return Outcome(done.returncode, done.stdout, done.stderr)
