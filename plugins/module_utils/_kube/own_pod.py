"""Recognises the pod that this run is in, if any. AAP mounts no token there, so no file names the pod."""

from __future__ import annotations

import re
import socket
from collections.abc import Iterable
from pathlib import Path

from .._base.findings import Finding
from .drain_rules import Pod

_MOUNTS = Path("/proc/self/mountinfo")
_HOSTS_FILE = re.compile(r"/pods/([^/ ]+)/etc-hosts /etc/hosts ")


def own_pods(pods: Iterable[Pod]) -> list[Pod]:
    """Return the pods in which this run may be.

    A VM's pod has its guest's host name, and a run in that guest outlives a migration.
    """
    hostname, uid = socket.gethostname(), _own_uid()
    return [pod for pod in pods if not (pod.has_ended or pod.vm) and (pod.hostname == hostname or pod.uid == uid)]


def check_own_pod(pods: Iterable[Pod]) -> list[Finding]:
    """Refuse to kill the pod in which this run is. `pods` are the pods that the work on a node would end."""
    return [
        Finding(
            "run-would-end-itself",
            f"This run is in pod {pod.key}, which would be killed by the drain or reboot of {pod.node}",
        )
        for pod in own_pods(pods)
    ]


def _own_uid() -> str | None:
    """Return the uid of this run's pod.

    A pod on the host's network has its node's host name, but the path of its /etc/hosts has the uid.
    """
    try:
        found = _HOSTS_FILE.search(_MOUNTS.read_text(errors="replace"))
    except OSError:
        return None
    return found[1] if found else None
