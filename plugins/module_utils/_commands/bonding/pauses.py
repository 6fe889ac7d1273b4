"""Pauses the health checks that cover a node. Each pause names the node, so any later run can undo exactly that one."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..._base.documents import Json
from ..._base.findings import Finding
from ..._kube.client import ApiError, Client
from ..._objects.resources import MACHINE, MACHINE_HEALTH_CHECK, NODE_HEALTH_CHECK, Resource
from .health_checks import covers, is_paused_for, pausing, resuming
from .lookup import Lookup
from .member import Member

_ATTEMPTS = 5  # a check's controller writes its status often, and each time the version moves


class Pauses:
    def __init__(self, client: Client, node: str) -> None:
        self._client = client
        self._node = node
        self._lookup = Lookup(client)

    def held(self) -> list[str]:
        """Return the checks that are paused for this node."""
        return [check.title for check in self._checks() if is_paused_for(check, self._node)]

    def pause(self, member: Member, dry_run: bool = False) -> list[Finding]:
        """Returns what stands in the way."""
        findings = []
        for check in self._covering(member):
            try:
                self._edit(check, pausing, dry_run)
            except ApiError as error:
                if error.finding.code == "api-unreachable":
                    raise
                message = f"{check.title} would remediate the node while it reboots, and cannot be paused: {error}"
                findings.append(Finding("health-check-not-paused", message))
        return [*findings, *self._unseen(member)]

    def resume(self) -> bool:
        """Goes by the pauses and not by the selectors, which may have changed since."""
        edited = [self._edit(check, resuming) for check in self._checks()]
        return any(edited)

    def _checks(self) -> list[Resource]:
        return [*self._lookup.permitted(NODE_HEALTH_CHECK), *self._lookup.permitted(MACHINE_HEALTH_CHECK)]

    def _covering(self, member: Member) -> list[Resource]:
        namespace, _slash, name = member.machine.partition("/")
        machines = self._lookup.permitted(MACHINE, namespace, f"metadata.name={name}") if name else []
        labels = machines[0].labels if machines else None
        return [check for check in self._checks() if covers(check, member, labels)]

    def _unseen(self, member: Member) -> Iterator[Finding]:
        """NodeHealthChecks are served only where someone has installed them. The other kind is on most clusters."""
        if NODE_HEALTH_CHECK in self._lookup.forbidden:
            message = (
                f"The cluster has the Node Health Check Operator, but the user may not list {NODE_HEALTH_CHECK.plural}"
            )
            yield Finding("health-check-not-paused", message)
        if MACHINE_HEALTH_CHECK in self._lookup.forbidden and member.machine:
            message = f"The user may not list {MACHINE_HEALTH_CHECK.plural}, so none is paused"
            yield Finding(
                "reboot-not-checked",
                f"{message}. A health check could delete the Machine of a node that reboots slowly",
            )

    def _edit(self, check: Resource, edit: Callable[[Resource, str], Json | None], dry_run: bool = False) -> bool:
        attempts = 0
        while patch := edit(check, self._node):
            try:
                self._client.patch(check.kind, check.path, patch, "merge-patch+json", dry_run)
                return True
            except ApiError as error:
                attempts += 1
                if error.status not in (404, 409) or attempts == _ATTEMPTS:
                    raise
            raw = self._client.get(check.kind, check.name, check.namespace)
            if raw is None:
                break
            check = Resource.read(check.kind, raw)
        return False
