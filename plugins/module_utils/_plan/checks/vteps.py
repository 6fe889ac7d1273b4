"""VNIs and VTEPs, against each other and against what the cluster has."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.addresses import parsed_subnet
from ..._base.documents import dig
from ..._base.findings import Finding
from ..._base.names import join_names
from ..._objects.cluster import Cluster
from ..._objects.cudns import subnets_of
from ..._objects.resources import CUDN, VTEP, Resource
from ..changes import CREATE, KEEP, Plan
from ..network_readiness import vtep_blockers

_VRFS = ("macVRF", "ipVRF")


def check_evpn(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    networks = [each for each in plan.outcome(CUDN, cluster) if _vtep_of(each)]
    vteps = plan.outcome(VTEP, cluster)
    for change in plan.of_kind(CUDN):
        if change.action == CREATE and _vtep_of(change.resource):
            yield from _check_vnis(change.resource, networks)
            for vtep in (each for each in vteps if each.name == _vtep_of(change.resource)):
                subnets = [str(subnet) for subnet, _ in subnets_of(change.resource)]
                # A VTEP that this run does not set up has to be good already.
                yield from (blocker.finding for blocker in vtep_blockers(vtep.name, cluster) if not plan.of_kind(VTEP))
                yield from _check_overlap(f"Network {change.resource.name}", subnets, vtep)
    for change in (each for each in plan.of_kind(VTEP) if each.action != KEEP):
        name, cidrs = change.resource.name, dig(change.wanted and change.wanted.spec, "cidrs")
        users = [each.name for each in networks if _vtep_of(each) == name and (not cidrs or cluster.stored(each))]
        if change.stored and users and cidrs != change.stored.spec.get("cidrs"):
            fate = "change its subnet" if cidrs else "go"
            yield Finding("underlay-in-use", f"VTEP {name} cannot {fate} while it carries {join_names(users)}")
        for other in (each for each in vteps if each.name != name):
            yield from _check_overlap(f"VTEP {name}", cidrs or [], other)


def _vtep_of(cudn: Resource) -> str:
    return str(dig(cudn.spec, "network", "evpn", "vtep") or "")


def _check_vnis(cudn: Resource, networks: list[Resource]) -> Iterator[Finding]:
    for other in (each for each in networks if each.name != cudn.name and _vtep_of(each) == _vtep_of(cudn)):
        names = " and ".join(sorted((cudn.name, other.name)))
        for ours in _VRFS:
            for theirs in _VRFS:
                vni = dig(cudn.spec, "network", "evpn", ours, "vni")
                if vni is None or vni != dig(other.spec, "network", "evpn", theirs, "vni"):
                    continue
                if ours == theirs == "ipVRF":
                    message = (
                        f"{names} would be two subnets of one VPC, L3 VNI {vni}. "
                        "OVN-Kubernetes does not route between CUDNs, so they could not reach each other"
                    )
                    yield Finding("second-subnet-in-vpc", message)
                else:
                    yield Finding("vni-in-use", f"{names} both use VNI {vni}")


def _check_overlap(title: str, subnets: list[str], vtep: Resource) -> Iterator[Finding]:
    for subnet in filter(None, map(parsed_subnet, subnets)):
        for taken in filter(None, map(parsed_subnet, vtep.spec.get("cidrs") or [])):
            if subnet.version == taken.version and subnet.overlaps(taken):
                yield Finding("subnet-overlap", f"{title}: {subnet} overlaps VTEP {vtep.name}, {taken}")
