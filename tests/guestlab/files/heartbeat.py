"""The guest's half of the stand-in kubelet: sends the boot id from br-ex's address, over the node's own network."""

from __future__ import annotations

import contextlib
import fcntl
import socket
import struct
import sys
import time
from pathlib import Path

SIOCGIFADDR = 0x8915


def main(host: str, port: str) -> None:
    boot_id = Path("/proc/sys/kernel/random/boot_id").read_bytes().strip()
    while True:
        with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as sender:
            address = fcntl.ioctl(sender, SIOCGIFADDR, struct.pack("40s", b"br-ex"))[20:24]
            sender.bind((socket.inet_ntoa(address), 0))
            sender.sendto(boot_id, (host, int(port)))
        time.sleep(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
