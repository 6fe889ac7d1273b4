"""The changes that a write makes to NICs that have, or may have, SR-IOV virtual functions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._base.documents import Json, number
from .._nmstate.link import Link
from .._nmstate.links.ethernet import sriov_of
from .._nmstate.links.registry import type_named
from .._nmstate.reactivation import GOES_DOWN, REACTIVATED, Effect
from .._nmstate.state import NetState
from .._objects.sriov import Claim


class NicEdit(NamedTuple):
    nic: Link  # as the node has it
    sriov: Json  # as it is stated
    mtu: int | None  # None unless it changes
    goes_down: bool

    @property
    def new_count(self) -> int | None:
        """Return the new number of functions, or None if it stays."""
        count = number(self.sriov.get("total-vfs"))
        return None if count == self.nic.functions else count


def nic_edits(desired: NetState, node: NetState) -> Iterator[NicEdit]:
    """Yield the edits of NICs that could matter to the SR-IOV operator."""
    bond_mtus = _mtus_from_bonds(desired)
    for name in dict.fromkeys([*desired.interfaces, *bond_mtus]):
        nic = node.interfaces.get(name)
        link = desired.interfaces.get(name) or Link(name)
        if not (nic and type_named(nic.type).is_nic and link.state in ("up", "down")):
            continue
        mtu = link.mtu or bond_mtus.get(name)
        new_mtu = None if mtu == nic.mtu else mtu
        edit = NicEdit(nic, sriov_of(link), new_mtu, goes_down=link.state == "down")
        if edit.sriov or edit.mtu or edit.goes_down:
            yield edit


def _mtus_from_bonds(desired: NetState) -> dict[str, int | None]:
    mtus: dict[str, int | None] = {}
    for link in desired.links():
        if type_named(link.type).aggregates_ports:
            mtus.update(dict.fromkeys(link.ports or (), link.mtu))
    return mtus


def loss_of_functions(claim: Claim, edits: list[NicEdit], effects: list[Effect]) -> str:
    """Return why the claim's functions are destroyed, if they are. A pod does not get a new one."""
    if any(edit.nic.name == claim.nic and edit.new_count is not None for edit in edits):
        return f"changing the number of virtual functions destroys the existing virtual functions of {claim.nic}"
    for effect in effects:
        # Functions go with the profile that has made them.
        if effect.link == claim.nic and claim.is_external and effect.kind in (REACTIVATED, GOES_DOWN):
            cause = f"a change of {effect.cause} reactivates {claim.nic}" if effect.cause else f"{claim.nic} goes down"
            return f"{cause}, which destroys its virtual functions"
    return ""
