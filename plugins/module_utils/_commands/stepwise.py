"""A run that outlives its task, since a module cannot run the site's tasks.

The run goes on in a process of its own, where it keeps the Lease and all that it knows. One task after another
attaches to it by a socket, shows its progress, and ends at the next hook or with the result.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import socket
import tempfile
from collections.abc import Callable, Mapping
from typing import NoReturn

from .._base.documents import Json
from .._base.findings import Finding, RunError, refusal
from .._base.progress import Progress
from .._converge.site_tasks import RunTasks
from .._schedule.controls import AFTER, BEFORE

Work = Callable[[Progress, RunTasks], Json]
Show = Callable[[str], None]

_POLL_SECONDS = 0.5
_GONE = Finding("run-cancelled", "The run ended while the tasks of a hook were running")


def start(work: Work, files: Mapping[str, str], watch: Callable[[], None], patience: float | None, show: Show) -> Json:
    """Start the run.

    `watch` raises once the playbook has ended. If that cannot be detected, `patience` limits each hook.
    """
    ours, theirs = socket.socketpair()
    if os.fork() == 0:
        ours.close()
        _serve(work, _Server(_Channel(theirs), files, watch, patience))
    theirs.close()
    return _follow(_Channel(ours), show)


def resume(address: str, failed_task: str | None, show: Show) -> Json:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.connect(address)
    except OSError:
        connection.close()
        return refusal([_GONE])
    channel = _Channel(connection)
    channel.send({"failed_task": failed_task})
    return _follow(channel, show)


def steps_left(hook: str, batch: Json, files: Mapping[str, str]) -> int:
    """Return how many hooks the stage still has if all goes well, including this one. A role's loop needs a length."""
    later_batches = batch["total"] - batch["number"]
    in_this_batch = 2 if hook == BEFORE and AFTER in files else 1
    return int(later_batches * len(files) + in_this_batch)


class _Channel:
    """A connection that carries one JSON object on each line. Reading from a closed side returns None."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._lines = connection.makefile("rb")

    def send(self, message: Json) -> bool:
        try:
            self._connection.sendall(json.dumps(message, default=str).encode() + b"\n")
        except OSError:
            return False
        return True

    def receive(self) -> Json | None:
        try:
            return dict(json.loads(self._lines.readline()))
        except (OSError, ValueError):
            return None

    def close(self) -> None:
        self._lines.close()
        self._connection.close()


def _follow(channel: _Channel, show: Show) -> Json:
    with contextlib.closing(channel):
        while message := channel.receive():
            if "result" in message:
                return dict(message["result"])
            show(message["line"])
    return refusal([_GONE])


def _serve(work: Work, server: _Server) -> NoReturn:
    try:
        os.setsid()
        # Ansible reads a module's output until nobody holds it open.
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)
        server.serve(work)
    finally:
        os._exit(0)  # the rest of the module is the task's to run


class _Server:
    def __init__(
        self, channel: _Channel, files: Mapping[str, str], watch: Callable[[], None], patience: float | None
    ) -> None:
        self._channel = channel
        self._files = files
        self._watch_playbook = watch
        self._patience = patience
        self._progress = Progress(self._show, self._watch)
        self._is_abandoned = False
        self._address = ""
        self._listener = socket.socket(socket.AF_UNIX)

    def serve(self, work: Work) -> None:
        folder = tempfile.mkdtemp(prefix="day2net-run-")  # open to this user alone
        try:
            result = self._listen(folder) or work(self._progress, self._run_tasks)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
        self._channel.send({"result": result})

    def _listen(self, folder: str) -> Json | None:
        """Returns a refusal if it cannot."""
        self._address = os.path.join(folder, "socket")
        try:
            self._listener.bind(self._address)
        except OSError as error:
            message = f"Hooks need a Unix socket, which cannot be created at {self._address}: {error}"
            return refusal([Finding("file-not-written", message, "Set TMPDIR to a folder with a short path.")])
        self._listener.listen()
        self._listener.settimeout(_POLL_SECONDS)
        return None

    def _show(self, line: str) -> None:
        self._is_abandoned |= not self._channel.send({"line": line})

    def _watch(self) -> None:
        self._watch_playbook()
        if self._is_abandoned:
            raise RunError(Finding("run-cancelled", "The playbook's task stopped waiting for the run"))

    def _run_tasks(self, hook: str, batch: Json) -> str | None:
        steps = steps_left(hook, batch, self._files)
        paused = {"run": self._address, "hook": hook, "file": self._files[hook], "batch": batch, "steps": steps}
        result = {"failed": False, "changed": False, "msg": f"Paused for {hook}", "paused": paused}
        self._is_abandoned |= not self._channel.send({"result": result})
        self._channel.close()
        self._channel = self._accept()
        answer = self._channel.receive()
        if answer is None:
            raise RunError(_GONE)
        return str(answer["failed_task"]) if answer["failed_task"] else None

    def _accept(self) -> _Channel:
        started = self._progress.now()
        while self._patience is None or self._progress.now() - started < self._patience:
            self._watch()
            with contextlib.suppress(socket.timeout):
                return _Channel(self._listener.accept()[0])
        raise RunError(_GONE)
