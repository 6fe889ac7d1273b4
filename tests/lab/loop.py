"""The one thread on which all stand-ins run, and the cache of watched objects that feeds it."""

from __future__ import annotations

import heapq
import http.client
import itertools
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from .kube import HOSTNAME, ApiError, Client, Json, Kind, name_of, namespace_of

Listener = Callable[[Json | None, Json | None], None]
Task = Iterator[float]


class Background(float):
    """A task's pause that does not keep the lab from settling, as it may recur for ever."""


class Loop:
    """Runs timed callbacks one at a time. Other threads hold `lock` to touch a stand-in's state."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.crashes: list[str] = []
        self._wake = threading.Condition()
        self._timers: list[tuple[float, int, Callable[[], object]]] = []
        self._background: set[int] = set()  # timers, by their number
        self._order = itertools.count()
        self._scheduled: set[Hashable] = set()
        self._stopped = False
        self._thread = self.thread(self._run)

    def thread(self, work: Callable[[], object]) -> threading.Thread:
        thread = threading.Thread(target=self.guarded, args=(work,), daemon=True)
        thread.start()
        return thread

    def guarded(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception:  # noqa: BLE001 (Lab.check raises it in the test)
            if not self._stopped:
                self.crashes.append(traceback.format_exc())

    def later(self, delay: float, work: Callable[[], object], *, background: bool = False) -> None:
        with self._wake:
            number = next(self._order)
            if background:
                self._background.add(number)
            heapq.heappush(self._timers, (time.monotonic() + delay, number, work))
            self._wake.notify()

    def stay_busy(self, seconds: float) -> None:
        """Do not settle before the background work that is due by then has run."""
        self.later(seconds + 0.001, lambda: None)

    def once(self, key: Hashable, delay: float, work: Callable[[], object]) -> None:
        """Like `later`, unless work with this key is already waiting."""

        def run() -> None:
            self._scheduled.discard(key)
            work()

        if key not in self._scheduled:
            self._scheduled.add(key)
            self.later(delay, run)

    def spawn(self, task: Task) -> None:
        """Run a generator that yields the seconds it wants to sleep."""

        def step() -> None:
            if (delay := next(task, None)) is not None:
                self.later(delay, step, background=isinstance(delay, Background))

        self.later(0, step)

    def idle(self, horizon: float) -> bool:
        """Whether only background work is due within `horizon` seconds."""
        with self.lock, self._wake:
            end = time.monotonic() + horizon
            return all(due > end or number in self._background for due, number, _ in self._timers)

    def clear(self) -> None:
        with self.lock, self._wake:
            self._timers.clear()
            self._scheduled.clear()
            self._background.clear()

    def stop(self) -> None:
        with self._wake:
            self._stopped = True
            self._wake.notify()
        self._thread.join(timeout=5)

    def _run(self) -> None:
        while True:
            with self._wake:
                while not self._stopped and not self._due():
                    self._wake.wait(self._timers[0][0] - time.monotonic() if self._timers else None)
                if self._stopped:
                    return
            with self.lock:
                if work := self._take_due():
                    self.guarded(work)
            # Python's locks are not fair: without this a busy loop starves the test's thread.
            time.sleep(0)

    def _take_due(self) -> Callable[[], object] | None:
        with self._wake:
            if not self._due():
                return None
            _, number, work = heapq.heappop(self._timers)
            self._background.discard(number)
            return work

    def _due(self) -> bool:
        return bool(self._timers) and self._timers[0][0] <= time.monotonic()


def _version(obj: Json) -> int:
    return int(obj["metadata"]["resourceVersion"])


def pinned_host(obj: Json) -> str:
    """The one hostname that an object's node selector names, if it does."""
    selector = (obj.get("spec") or {}).get("nodeSelector") or {}
    return str((selector.get("matchLabels") or selector).get(HOSTNAME, ""))


class Store:
    """The objects of one kind, kept by list-then-watch. The stand-ins' own writes show at once."""

    def __init__(self, client: Client, loop: Loop, kind: Kind) -> None:
        self.kind = kind
        self.listeners: list[Listener] = []
        self._client, self._loop = client, loop
        self._lock = threading.RLock()
        self._objects: dict[tuple[str, str], Json] = {}
        self._by_host: dict[str, dict[tuple[str, str], Json]] = defaultdict(dict)
        self._deleted: set[str] = set()
        self._listed_at = 0
        loop.thread(self._follow)

    def get(self, name: str, namespace: str = "") -> Json | None:
        return self._objects.get((namespace, name))

    def all(self) -> list[Json]:
        with self._lock:
            return [obj for _, obj in sorted(self._objects.items())]

    def for_host(self, hostname: str) -> list[Json]:
        """The objects whose node selector could match this host; spares a scan of thousands."""
        with self._lock:
            return [obj for _, obj in sorted({**self._by_host[""], **self._by_host[hostname]}.items())]

    def apply(self, obj: Json) -> None:
        self.note(self._client.apply(self.kind, obj))

    def set_status(self, obj: Json, status: Json) -> None:
        self.note(self._client.set_status(self.kind, name_of(obj), status, namespace_of(obj)))

    def patch(self, obj: Json, change: Json) -> None:
        self.note(self._client.patch(self.kind, name_of(obj), change, namespace_of(obj)))

    def delete(self, obj: Json) -> None:
        """Delete an object that has no finalizer."""
        self._client.delete(self.kind, name_of(obj), namespace_of(obj))
        self.forget(obj)

    def note(self, obj: Json | None) -> None:
        if obj is None:
            return
        with self._lock:
            old = self.get(name_of(obj), namespace_of(obj))
            if obj["metadata"]["uid"] in self._deleted or (old and _version(old) >= _version(obj)):
                return
            obj["metadata"].pop("managedFields", None)
            if old and old["metadata"]["uid"] != obj["metadata"]["uid"]:
                self.forget(old)
                old = None
            key = (namespace_of(obj), name_of(obj))
            if old:
                del self._by_host[pinned_host(old)][key]
            self._objects[key] = self._by_host[pinned_host(obj)][key] = obj
            self._announce(old, obj)

    def forget(self, obj: Json) -> None:
        with self._lock:
            self._deleted.add(obj["metadata"]["uid"])
            key = (namespace_of(obj), name_of(obj))
            old = self._objects.get(key)
            if old and old["metadata"]["uid"] == obj["metadata"]["uid"]:
                del self._objects[key], self._by_host[pinned_host(old)][key]
                self._announce(old, None)

    def relist(self) -> int | None:
        """Catch up with the server. Returns the list's version, or None while the CRD is missing."""
        try:
            listing = self._client.request("GET", self.kind.path())
        except ApiError as error:
            if error.status != 404:
                raise
            for obj in self.all():
                self.forget(obj)
            return None
        with self._lock:
            if _version(listing) >= self._listed_at:
                self._listed_at = _version(listing)
                present = {obj["metadata"]["uid"] for obj in listing["items"]}
                for obj in self.all():
                    if obj["metadata"]["uid"] not in present and _version(obj) <= self._listed_at:
                        self.forget(obj)
                for obj in listing["items"]:
                    self.note(obj)
        return _version(listing)

    def replay(self) -> None:
        """Show new listeners the objects that are already there."""
        for obj in self.all():
            self._announce(None, obj)

    def _announce(self, old: Json | None, new: Json | None) -> None:
        def tell() -> None:
            for listener in self.listeners:
                listener(old, new)

        self._loop.later(0, tell)

    def _follow(self) -> None:
        while not self._client.closed:
            try:
                if (version := self.relist()) is not None:
                    for event in self._client.watch(self.kind, version):
                        if event["type"] == "ERROR":
                            break
                        self._loop.guarded(partial(self._take, event))
            except (ApiError, OSError, ValueError, http.client.HTTPException):
                pass  # The server is restarting or the client was closed; the next list catches up.
            time.sleep(0.2)

    def _take(self, event: Json) -> None:
        with self._lock:
            if event["type"] == "BOOKMARK" or _version(event["object"]) <= self._listed_at:
                return
            (self.forget if event["type"] == "DELETED" else self.note)(event["object"])
