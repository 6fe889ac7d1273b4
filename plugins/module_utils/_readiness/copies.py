"""Whether a tenant's prefixes have reached its nodes. An advertisement is Accepted with no copies, or with old ones."""

from __future__ import annotations

from collections.abc import Iterable

from .._base.documents import dig
from .._base.findings import Finding
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.copies import Prefix, copies_by_node, is_up_to_date, sent_prefixes, sources_by_node
from .._objects.cudns import subnets_of
from .._objects.network import Network
from .._objects.nodes import Node
from .._objects.resources import ADVERTISEMENT, CUDN, FRR_STATE, NO_UPLINK_LABEL, NODE, PEERING, Resource
from .blockers import Blocker, Read
from .sessions import frr_blockers
from .static_routes import reports_running_config

_Peerings = dict[str, Resource]  # of one node, by the name of the source


def copy_blockers(network: Network, advertisement: Resource, cluster: Cluster) -> list[Blocker]:
    """Someone else's advertisement comes with no network, and is judged by its condition alone."""
    cudn = next(filter(None, map(cluster.stored, network.of_kind(CUDN))), None)
    if cudn is None:
        return []
    sources, copies = sources_by_node(advertisement, cluster), copies_by_node(advertisement.name, cluster)
    # A node that has joined since the plan is left to the next round.
    planned = set(network.nodes or sources)
    # With dynamic allocation, a node has a copy only while a pod there needs the network.
    is_dynamic = bool(cudn.condition("NodesSelected"))
    blockers = []
    for name, own_sources in sources.items():
        node, own_copies = cluster.nodes[name], copies.get(name, {})
        if name not in planned or (is_dynamic and not own_copies) or cluster.is_left_out(name):
            continue
        if _is_served(network, node, own_sources.values()):
            blockers += _node_blockers(cudn, node, own_sources, own_copies, cluster)
    if not reports_running_config(cluster):
        message = f"With no FRRNodeState to read, it is not verified that the nodes run the routes of {cudn.name}"
        blockers.append(Blocker("FRRNodeState", Finding("routes-not-verified", message)))
    return blockers


def _is_served(network: Network, node: Node, sources: Iterable[Resource]) -> bool:
    has_peers = any(NO_UPLINK_LABEL not in source.labels for source in sources)
    return has_peers and (node.is_reachable if network.has_uplinks else node.ready)


def _node_blockers(
    cudn: Resource, node: Node, sources: _Peerings, copies: _Peerings, cluster: Cluster
) -> list[Blocker]:
    def blocker(awaited: str, problem: str, *reads: Read) -> list[Blocker]:
        message = f"The routes of {cudn.name} are not advertised"
        finding = Finding("routes-not-advertised", message, node=node.name, detail=problem)
        rarely = (Read(ADVERTISEMENT, rarely=True), Read(PEERING, rarely=True), Read(NODE, node.name, rarely=True))
        return [Blocker(f"{awaited} the routes of {cudn.name}", finding, reads + rarely)]

    prefixes = {name: set(sent_prefixes(copy)) for name, copy in copies.items()}
    if problem := _copy_problem(sources, copies, prefixes, node):
        return blocker("OVN-Kubernetes to generate", problem, Read(PEERING))
    sent = {prefix for own in prefixes.values() for prefix in own}
    if problem := _prefix_problem(cudn, node, sent):
        return blocker("OVN-Kubernetes to generate", problem, Read(PEERING), Read(NODE, node.name))
    if idle := _not_running(sent, node, cluster):
        problem = f"FRR does not run {', '.join(idle)}"
        return frr_blockers(node.name, cluster) or blocker("frr-k8s to load", problem, Read(FRR_STATE, node.name))
    return []


def _copy_problem(sources: _Peerings, copies: _Peerings, prefixes: dict[str, set[Prefix]], node: Node) -> str:
    for name, source in sources.items():
        if name not in copies:
            return f"OVN-Kubernetes has generated no copy of {name}"
        if not is_up_to_date(copies[name], source, prefixes[name], node.addresses):
            return f"the copy of {name} is out of date"
    obsolete = sorted(copies.keys() - sources.keys())
    return f"the copy of {obsolete[0]} has not gone" if obsolete else ""


def _prefix_problem(cudn: Resource, node: Node, sent: set[Prefix]) -> str:
    is_layer3 = dig(cudn.spec, "network", "topology") == "Layer3"
    subnets = node.tenant_subnets.get(cudn.name) if is_layer3 else [str(subnet) for subnet, _length in subnets_of(cudn)]
    if is_layer3 and not subnets:
        return "the node has no subnet of the network"
    due = set(map(frr.canonical_prefix, _due_prefixes(cudn, node, list(subnets or ()))))
    missing = sorted(due - {prefix.cidr for prefix in sent})
    return f"no copy sends {', '.join(missing)}" if missing else ""


def _due_prefixes(cudn: Resource, node: Node, subnets: list[str]) -> list[str]:
    """Over EVPN, a node sends its VTEP's address, and the subnets only from an IP-VRF."""
    evpn = dig(cudn.spec, "network", "evpn")
    if not evpn:
        return subnets
    vtep = node.vteps.get(evpn.get("vtep"))
    return ([vtep] if vtep else []) + (subnets if evpn.get("ipVRF") else [])


def _not_running(sent: set[Prefix], node: Node, cluster: Cluster) -> list[str]:
    if not reports_running_config(cluster):
        return []
    state = cluster.objects[FRR_STATE].get(node.name)
    running = state.status.get(frr.RUNNING_PREFIXES, {}) if state else {}
    return sorted(prefix.cidr for prefix in sent if prefix.cidr not in running.get(prefix.vrf, ()))
