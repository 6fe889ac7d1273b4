"""Runs bond_primary's steps on a node, over whatever connection the play has."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Iterator
from typing import Any

from ansible.errors import AnsibleError

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import Finding, RunError
from ..module_utils._commands.bonding.procedure import UnreachableError

_STEP_SECONDS = 240
_GLANCE_SECONDS = 40


class NodeAccess:
    def __init__(self, action: Any, task_vars: Json) -> None:
        self._action = action
        self._task_vars = task_vars

    def boot_id(self) -> str:
        with self._attempt(_GLANCE_SECONDS):
            answer = self._action._low_level_execute_command("cat /proc/sys/kernel/random/boot_id", sudoable=False)
        # A connection that is kept open would hang when the node goes down under it.
        self._reset()
        if answer["rc"] != 0 or not answer["stdout"].strip():
            raise UnreachableError(answer["stderr"].strip()[:200])
        return str(answer["stdout"].strip())

    def step(self, name: str, request: Json) -> Json:
        with self._attempt(_STEP_SECONDS):
            answer = self._action._execute_module(
                module_name="day2net.cluster.primary_bond_step",
                module_args={"step": name, "request": request},
                task_vars=self._task_vars,
            )
        if name in ("reboot", "roll_back"):
            self._reset()
        if "findings" in answer:
            return dict(answer)
        reason = " ".join(str(answer.get("module_stderr") or answer.get("msg")).split())[-300:]
        if answer.get("unreachable") or answer.get("rc") not in (None, 0, 1):
            raise UnreachableError(reason)  # killed by a shutdown
        raise RunError(Finding("node-command-failed", f"The step {name} failed: {reason}"))

    @contextlib.contextmanager
    def _attempt(self, seconds: int) -> Iterator[None]:
        def give_up(number: int, frame: object) -> None:
            raise UnreachableError(f"no answer in {seconds} s")

        previous = signal.signal(signal.SIGALRM, give_up)
        task_timeout = signal.alarm(seconds)
        try:
            yield
        except (AnsibleError, UnreachableError) as error:
            signal.alarm(0)
            self._reset()
            raise UnreachableError(" ".join(str(error).split())[-300:]) from None
        finally:
            signal.alarm(task_timeout)
            signal.signal(signal.SIGALRM, previous)

    def _reset(self) -> None:
        with contextlib.suppress(AnsibleError):
            self._action._connection.reset()
