"""Whether anyone could log in at the console of a node that is cut off."""

from __future__ import annotations

import re
from pathlib import Path

from .._base.findings import Finding

# A field that begins with ! or * is locked. Only the fact of a match leaves this file.
_PASSWORD = re.compile(rb"^(?:core|root):[^!*:\n]", re.MULTILINE)


def check_console(root: Path) -> list[Finding]:
    try:
        has_password = bool(_PASSWORD.search((root / "etc/shadow").read_bytes()))
    except OSError:
        return []  # not known, and no reason to stop
    return [] if has_password else [Finding("no-console-password", "Neither core nor root has a password")]
