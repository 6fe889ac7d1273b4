"""Others' advertisements that would take a new FRRConfiguration for a source."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._base.documents import dicts_at, dig
from .._base.findings import Finding
from .._base.names import NAME_LIMIT
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.copies import is_source
from .._objects.cudns import advertises
from .._objects.resources import ADVERTISEMENT, CUDN, PEERING, Resource, selects
from .._plan.changes import Change, Plan

_NUMBERED_VRF = "mp<id>-udn-vrf"  # of a network whose name is too long; the id is given at run time


def check_advertisements(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    planned = {change.resource.path for change in [*plan.of_kind(ADVERTISEMENT), *plan.superseded]}
    for advertisement in cluster.all(ADVERTISEMENT):
        if advertisement.path in planned:
            continue
        vrfs = _target_vrfs(advertisement, plan.outcome(CUDN, cluster))
        for change in plan.of_kind(PEERING):
            if not _becomes_source(change, advertisement):
                continue
            if harm := _harm(change, advertisement, vrfs):
                message = f"{advertisement.title} would select the peering of {change.network.name}, and {harm}"
                yield Finding("peering-selected-by-other", message)


def _becomes_source(change: Change, advertisement: Resource) -> bool:
    was_source = change.stored is not None and is_source(change.stored, advertisement)
    return change.wanted is not None and is_source(change.wanted, advertisement) and not was_source


def _harm(change: Change, advertisement: Resource, vrfs: set[str]) -> str:
    routed = {_vrf_name(frr.vrf_of(router)) for router, _neighbor in frr.neighbors(change.resource.spec)}
    if vrfs and vrfs.isdisjoint(routed):
        return "OVN-Kubernetes would then reject that advertisement, because the peering has no router in its VRF"
    # A configuration that is given as it is may well be written for such an advertisement.
    if selects(advertisement.spec.get("frrConfigurationSelector"), {}) and not change.network.handling.is_given:
        return "would advertise its networks to those peers, or be rejected"
    return ""


def _target_vrfs(advertisement: Resource, cudns: list[Resource]) -> set[str]:
    """Return the VRFs of which a source needs a router in one. An EVPN network uses the underlay's default VRF."""
    target = advertisement.spec.get("targetVRF") or ""
    networks = [cudn for cudn in cudns if advertises(advertisement, cudn)]
    vrfs = set()
    if any(dig(cudn.spec, "network", "evpn") for cudn in networks):
        vrfs.add("")
    if target != "auto":
        return vrfs | {_vrf_name(target)}
    selectors = dicts_at(advertisement.spec, "networkSelectors")
    if any(selector.get("networkSelectionType") == "DefaultNetwork" for selector in selectors):
        vrfs.add("")
    return vrfs.union(map(_vrf_of_network, networks))


def _vrf_of_network(cudn: Resource) -> str:
    return cudn.name if len(cudn.name) <= NAME_LIMIT else _NUMBERED_VRF


def _vrf_name(vrf: str) -> str:
    return _NUMBERED_VRF if re.fullmatch(r"mp\d+-udn-vrf", vrf) else vrf
