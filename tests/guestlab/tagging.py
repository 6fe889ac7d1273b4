"""A VLAN for the site's gateway, in user space, as the machine that runs the lab may have no 8021q."""

from __future__ import annotations

import contextlib
import fcntl
import io
import select
import struct
import threading

_TUNSETIFF, _TAP_WITHOUT_HEADER = 0x400454CA, 0x1002
_MACS = 12  # the bytes before a tag


def relay(trunk: str, access: str, vlan: int, stopped: threading.Event) -> None:
    """Carry frames between two taps. On `trunk` they have the VLAN's tag, and any others are dropped."""
    tag = struct.pack("!HH", 0x8100, vlan)
    with _attach(trunk) as tagged, _attach(access) as plain:
        while not stopped.is_set():
            for tap in select.select([tagged, plain], [], [], 0.5)[0]:
                frame = tap.read(65536)
                macs, rest = frame[:_MACS], frame[_MACS:]
                with contextlib.suppress(OSError):  # a frame may be lost
                    if tap is plain:
                        tagged.write(macs + tag + rest)
                    elif rest.startswith(tag):
                        plain.write(macs + rest.removeprefix(tag))


def _attach(name: str) -> io.FileIO:
    tap = io.FileIO("/dev/net/tun", "r+")
    fcntl.ioctl(tap, _TUNSETIFF, struct.pack("16sH22x", name.encode(), _TAP_WITHOUT_HEADER))
    return tap
