"""Helpers for any set of keyfile changes: the diff, and NetworkManager's own reading of the new files."""

from __future__ import annotations

import inspect
from collections.abc import Iterator

from .._base.findings import Finding
from . import guard
from .guard import HOME, Changes, File
from .host_facts import PROFILES, Command, HostFacts
from .keyfile import KeyfileError, masked, parse, render
from .profile import Profile
from .readback import differences


def guard_source() -> str:
    return inspect.getsource(guard)


def diffs(changes: Changes, facts: HostFacts) -> list[dict[str, str]]:
    return [
        {
            "before_header": path,
            "after_header": path,
            "before": _shown(path, facts.files.get(path)),
            "after": _shown(path, file),
        }
        for path, file in changes.items()
        if not path.startswith(HOME)
    ]


def _shown(path: str, file: File | None) -> str:
    if file is None:
        return ""
    text = file.content.decode(errors="replace")
    try:
        # Rendering drops the comments too, which may hold an old password.
        return render(masked(parse(text))) if path.startswith(PROFILES) else text
    except KeyfileError:
        return "(not a keyfile; not shown)\n"


def check_readback(changes: Changes, run: Command) -> Iterator[Finding]:
    """Compare nmcli's output with its input, because nmcli silently drops what it cannot read."""
    written = {path: file.content.decode() for path, file in changes.items() if file and path.startswith(PROFILES)}
    probe = "[connection]\nid=probe\ntype=ethernet\n"
    if not written or _normalised(probe, run)[0] != 0:
        return  # no nmcli, or one from before --offline
    for path, text in written.items():
        status, output = _normalised(text, run)
        if status:
            yield Finding("keyfile-not-read-back", f"NetworkManager rejects {path}: {' '.join(output.split())[:200]}")
            continue
        # Some versions print a warning ahead of the file.
        read_back = Profile(path, parse(output[output.find("[connection]") :]))
        for difference in differences(Profile(path, parse(text)), read_back):
            yield Finding("keyfile-not-read-back", f"NetworkManager reads {path} differently: {difference}")


def _normalised(text: str, run: Command) -> tuple[int, str]:
    return run(["nmcli", "--offline", "connection", "modify"], text)
