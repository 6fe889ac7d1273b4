"""Tells a wait which of its reads would bring news.

An event only marks an object as changed, and the reader then fetches it. So nothing that a run holds is ever replaced
by something older, and a kind that cannot be watched is simply read every time.
"""

from __future__ import annotations

import json
import threading
from collections.abc import Collection

from .._base.documents import Json, dig
from .._objects import resources as kinds
from .._objects.resources import ApiKind
from .._objects.status import POLICY_LABEL
from .._readiness.blockers import Read
from .._readiness.object_types.registry import OBJECT_TYPES
from .client import ApiError, Client, Feed

_STATUS_KINDS = (kinds.NODE, kinds.NODE_STATE, kinds.ENACTMENT, kinds.SESSION, kinds.FRR_STATE)  # only ever read
_WRITTEN_KINDS = tuple(kind for kind, object_type in OBJECT_TYPES.items() if object_type.is_watched)
_GONE = 410
_NOT_ALLOWED = (403, 404, 405)


class Watches:
    """A kind's watch starts when a wait first needs it."""

    def __init__(self, client: Client, watched: Collection[ApiKind] = _STATUS_KINDS + _WRITTEN_KINDS) -> None:
        self._watches = {kind: _Watch(client, kind) for kind in watched}

    def due(self, reads: Collection[Read]) -> list[Read]:
        """Return the reads that are due. The caller must then make them."""
        live = {kind for kind in {read.kind for read in reads} if kind in self._watches and self._watches[kind].open()}
        due = [read for read in reads if read.kind not in live or read.key not in self._watches[read.kind].unchanged]
        for read in due:
            if read.kind in live:
                self._watches[read.kind].unchanged.add(read.key)
        return due

    def have_news(self, reads: Collection[Read]) -> bool:
        watched = ((self._watches.get(read.kind), read.key) for read in reads)
        return any(watch and watch.is_live and key not in watch.unchanged for watch, key in watched)

    def overlook(self, kind: ApiKind, key: str, label: tuple[str, str]) -> None:
        """Ignore the first event with this label and value, which will be the run's own write."""
        if kind in self._watches and self._watches[kind].is_live:
            self._watches[kind].own_labels.add((key, label))

    def forget(self) -> None:
        """Make every read due again."""
        for watch in self._watches.values():
            watch.unchanged.clear()

    def close(self) -> None:
        for watch in self._watches.values():
            watch.close()


class _Watch:
    def __init__(self, client: Client, kind: ApiKind) -> None:
        self.unchanged: set[str] = set()  # keys with no event since they were read
        self.own_labels: set[tuple[str, tuple[str, str]]] = set()  # each with its object's key
        self._client = client
        self._kind = kind
        self._version = ""
        self._has_expired = False
        self._is_refused = False
        self._feed: Feed | None = None
        self._listener: threading.Thread | None = None

    @property
    def is_live(self) -> bool:
        return bool(self._listener and self._listener.is_alive())

    def open(self) -> bool:
        """False if it cannot be had now. The reads then meet any fault of the server, and report it."""
        if self.is_live:
            return True
        self.close()
        self.own_labels.clear()  # their events may be lost, and a later one would then be taken for them
        try:
            self._feed = None if self._is_refused else self._resume()
        except (ApiError, ConnectionError):
            self._feed = None
        if self._feed is None:
            self.unchanged.clear()
            return False
        self._listener = threading.Thread(target=self._listen, args=(self._feed,), daemon=True)
        self._listener.start()
        return True

    def close(self) -> None:
        if self._feed:
            self._feed.close()
        self._feed = None

    def _resume(self) -> Feed | None:
        if self._has_expired:
            self.unchanged.clear()
            self._version = self._client.newest_version(self._kind)
            self._has_expired = False
        self._version = self._version or self._client.listed_at.get(self._kind, "")
        if not self._version:
            return None
        feed = self._client.watch(self._kind, self._version)
        if feed.status == 200:
            return feed
        feed.close()
        self._has_expired, self._is_refused = feed.status == _GONE, feed.status in _NOT_ALLOWED
        return None

    def _listen(self, feed: Feed) -> None:
        for line in feed.lines():
            try:
                event = json.loads(line)
            except ValueError:  # cut off, or a proxy's page
                self.unchanged.clear()
                return
            if event["type"] == "ERROR":
                self.unchanged.clear()
                self._has_expired = dig(event, "object", "code") == _GONE
                return
            metadata = event["object"]["metadata"]
            self._version = metadata["resourceVersion"]
            if event["type"] != "BOOKMARK" and not self._is_own_write(metadata):
                self.unchanged.difference_update(("", self._key_of(metadata)))

    def _is_own_write(self, metadata: Json) -> bool:
        key = self._key_of(metadata)
        own = self.own_labels.intersection((key, label) for label in (metadata.get("labels") or {}).items())
        self.own_labels.difference_update(own)
        return bool(own)

    def _key_of(self, metadata: Json) -> str:
        if self._kind == kinds.ENACTMENT:
            return str(dig(metadata, "labels", POLICY_LABEL))
        return "/".join(filter(None, (metadata.get("namespace"), metadata["name"])))
