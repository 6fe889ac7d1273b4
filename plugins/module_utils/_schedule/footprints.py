"""The interfaces that policies bear on, which is all that their order depends on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .._nmstate.links.registry import type_named
from .._nmstate.ordering import needs_of
from .._nmstate.state import NetState, read_desired
from .._objects.resources import Resource, desired_of
from .._plan.changes import KEEP, Change


def state_of(policy: Resource | None) -> NetState:
    return read_desired(desired_of(policy))


@dataclass
class Footprint:
    declares: set[str] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)  # from others
    holds: set[str] = field(default_factory=set)  # what no two can have at one time: interfaces, ports and VLAN tags
    bonds: set[str] = field(default_factory=set)  # ports, which then carry nothing else
    deletes: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, policies: Iterable[Resource | None]) -> Footprint:
        footprint = cls()
        footprint.add(policies)
        return footprint

    def add(self, policies: Iterable[Resource | None]) -> None:
        for policy in filter(None, policies):
            self._add(state_of(policy))

    def _add(self, state: NetState) -> None:
        self.needs |= needs_of(state)
        for link in state.links():
            if link.absent:
                self.deletes.add(link.name)
                continue
            self.declares.add(link.name)
            self.holds.update((link.name, *(link.ports or ())))
            if link.vlan_id is not None:
                self.holds.add(f"VLAN {link.vlan_id} of {link.parent}")
            if type_named(link.type).aggregates_ports:
                self.bonds.update(link.ports or ())

    def displaces(self, stored: Footprint) -> bool:
        """Return whether the stored policies can no longer be applied once these have been."""
        return self.undermines(stored) or not stored.holds.isdisjoint(self.holds)

    def undermines(self, stored: Footprint) -> bool:
        """Return whether the stored policies stand on an interface that these delete or bond."""
        return not (stored.needs.isdisjoint(self.deletes) and stored.needs.isdisjoint(self.bonds))


def outdates_shared_policy(changes: Sequence[Change]) -> bool:
    """Return whether a node's own changes leave it under a shared host policy that it must not apply again.

    A node applies all its policies again when its labels change.
    """
    hosts = [change for change in changes if change.action != KEEP and not change.network.has_uplinks]
    shared = [change.stored for change in hosts if change.stored and not change.resource.node]
    if not shared:
        return False
    sent = Footprint.of(change.first_write for change in hosts if change.resource.node)
    stored = Footprint.of(shared)
    return sent.displaces(stored) or not sent.deletes.isdisjoint(stored.declares)
