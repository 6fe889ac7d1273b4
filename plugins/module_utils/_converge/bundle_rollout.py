"""Brings the changes of a bundle's members to its node, in as few writes as their VRFs allow."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from .._layouts.bundles import bundle_of, pack
from .._objects.resources import Resource
from .._plan.changes import Change
from .._readiness.blockers import Blocker
from .._readiness.policies import policy_blockers
from .context import Context
from .rollout import Rollout
from .vrf_wait import await_first_vrf, lacks_vrf
from .waiting import Task
from .write_slots import WriteSlots


class BundleRollout(Rollout):
    """For all that one stage changes in the bundle. `turn` says which of those changes are next."""

    def __init__(self, context: Context, changes: list[Change], slots: WriteSlots, last_read: float) -> None:
        super().__init__(context, changes[0], slots, last_read)
        self._model = next((change.wanted for change in changes if change.wanted), changes[0].resource)
        self._leaving = {change.resource.name for change in changes if change.wanted is None}
        self._to_come = {change.resource.name for change in changes if change.wanted}
        self._turn: list[Change] = []
        self._members: dict[str, Resource] = {}  # as last stored; a bundle that is made again gets them back
        self._due: dict[str, Resource] = {}
        self._sent: set[str] = set()  # those of them that the last write has
        self._retired: set[str] = set()

    def turn(self, changes: list[Change]) -> BundleRollout:
        self._turn, self._nodes = changes, changes[0].nodes
        return self

    def undo(self) -> Task:
        if any(change.removal for change in self._turn):
            yield from self._bring([change.removal or change.wanted for change in self._turn])

    def settle(self) -> Task:
        """A member that leaves is only set aside. Its record stays until the stage has handed everything over."""
        if not self._proved:
            return
        self._retired |= {change.resource.name for change in self._turn if change.wanted is None}
        self._to_come -= {change.resource.name for change in self._turn}
        if any(change.wanted for change in self._turn):
            yield from self._bring([change.wanted for change in self._turn])
        elif not self._to_come and self._stored_members().keys() - self._leaving:
            yield from self._apply(self._model)

    def withdraw(self, changes: list[Change]) -> Task:
        """Takes these members out of the spec at once."""
        self._retired |= {change.resource.name for change in changes}
        yield from self._apply(self._model) if self._stored_members().keys() - self._retired else self.delete()

    def delete(self) -> Task:
        cluster = self._context.cluster
        bundle = cluster.holders.get(bundle_of(self._model))
        if not (bundle and self._proved and self._leaving):
            return
        staying = [member for name, member in self._stored_members().items() if name not in self._leaving]
        if not staying:
            yield from self._delete(bundle)
            self._members = {}
        else:
            yield from self._write(pack(staying, self._model))

    def _bring(self, members: list[Resource | None]) -> Task:
        self._due = {member.name: member for member in members if member}
        while self._due and not self._context.waiter.halted:
            yield from self._apply(self._model)
            self._due = {name: member for name, member in self._due.items() if name not in self._sent}
        self._due, self._sent = {}, set()

    def _stored_members(self) -> dict[str, Resource]:
        cluster = self._context.cluster
        if bundle_of(self._model) in cluster.holders:
            self._members = {member.name: member for member in cluster.parts(bundle_of(self._model))}
        return self._members

    def _lacks_vrf(self, member: Resource) -> bool:
        return lacks_vrf(member, self._nodes, self._context.cluster)

    def _await_vrfs(self, policy: Resource) -> Task:
        yield from await_first_vrf(self._context, self._due.values(), self._nodes)

    def _as_of_now(self, policy: Resource) -> Resource:
        """One member whose VRF the node lacks would fail them all."""
        ready = {name: member for name, member in self._due.items() if not self._lacks_vrf(member)}
        self._sent = set(ready)
        members = {name: self._as_kept(member) for name, member in self._stored_members().items()}
        members.update({name: replace(member, is_inactive=False) for name, member in ready.items()})
        return pack(list(members.values()), self._model)

    def _as_kept(self, member: Resource) -> Resource:
        is_inactive = member.is_inactive or member.name in self._retired or self._lacks_vrf(member)
        return replace(member, is_inactive=is_inactive)

    def _status(self, stored: Resource, stale: Collection[str] = ()) -> list[Blocker]:
        """By the members that this write is for, so that findings name their networks."""
        active = [member for member in self._stored_members().values() if not member.is_inactive]
        awaited = [member for member in active if member.name in self._sent] or active
        cluster = self._context.cluster
        return [blocker for member in awaited for blocker in policy_blockers(member, self._nodes, cluster, stale)]
