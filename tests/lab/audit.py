"""The API server's audit log: the proof of what a run did and did not write."""

from __future__ import annotations

import json
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

Event = dict[str, Any]

# The lab's own chatter would be most of the log, so the admin's reads are left out, but for the barrier.
POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived", "ResponseStarted"],
    "rules": [
        {"level": "None", "users": ["system:apiserver"]},
        {"level": "Metadata", "nonResourceURLs": ["/version"]},
        {"level": "None", "users": ["admin"], "verbs": ["get", "list", "watch"]},
        {"level": "Metadata"},
    ],
}

_WRITE_VERBS = frozenset({"create", "update", "patch", "delete", "deletecollection"})
# Access reviews are sent as creates, but they are questions and nothing is stored.
_REVIEW_GROUPS = frozenset({"authorization.k8s.io", "authentication.k8s.io"})


class AuditLog:
    """Reads the events, as the API server wrote them, that follow a mark."""

    def __init__(self, path: Path, get: Callable[[str], object]) -> None:
        self.path = path
        self._get = get

    def mark(self) -> int:
        """Return the present position in the log."""
        return self._barrier()

    def since(self, mark: int, user: str = "operator") -> list[Event]:
        """Return every request that `user` finished after `mark`, refused ones included."""
        end = self._barrier()
        with self.path.open("rb") as log:
            log.seek(mark)
            events = map(json.loads, log.read(end - mark).splitlines())
        return [event for event in events if event["user"].get("username") == user]

    def writes_since(self, mark: int, user: str = "operator") -> list[Event]:
        """Return the attempts to change something. Dry runs and access reviews are not such attempts."""
        return [event for event in self.since(mark, user) if _is_write(event)]

    def _barrier(self) -> int:
        """Send a request and return the position after its event, since events can trail their responses."""
        start = self.path.stat().st_size
        tag = uuid.uuid4().hex
        self._get(f"/version?barrier={tag}")
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            with self.path.open("rb") as log:
                log.seek(start)
                _, found, rest = (tail := log.read()).partition(tag.encode())
            if found and b"\n" in rest:
                return start + tail.rindex(b"\n") + 1
            time.sleep(0.01)
        raise TimeoutError(f"The API server no longer writes to {self.path}")


def _is_write(event: Event) -> bool:
    return (
        event["verb"] in _WRITE_VERBS
        and event.get("objectRef", {}).get("apiGroup") not in _REVIEW_GROUPS
        and "dryRun" not in parse_qs(urlsplit(event["requestURI"]).query)
    )
