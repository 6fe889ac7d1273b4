"""Whether a tenant's prefixes have reached its nodes.

OVN-Kubernetes generates an FRRConfiguration for each node and source, and accepts an advertisement even while those are
missing or out of date.
"""

from __future__ import annotations

from collections.abc import Iterable

from .._base.documents import dig
from .._base.findings import Finding
from .._objects import frr
from .._objects.advertisements import DEFAULT_NETWORK, pod_networks, target_vrf
from .._objects.cluster import Cluster
from .._objects.copies import Prefix, Source, copies_by_node, sent_prefixes, sources_by_node
from .._objects.cudns import namespaces_of, subnets_of
from .._objects.network import Network
from .._objects.nodes import Node
from .._objects.origin import is_compiled
from .._objects.resources import ADVERTISEMENT, CUDN, FRR_STATE, NO_UPLINK_LABEL, NODE, PEERING, Resource
from .blockers import Blocker, Read
from .sessions import frr_blockers
from .static_routes import reports_running_config

_Peerings = dict[str, Resource]  # one node's, by the name of the source
_Sources = dict[str, Source]  # one node's, by name
_DEFAULT = Resource(CUDN, "the default network", {"network": {"topology": "Layer3"}})


def copy_blockers(network: Network, advertisement: Resource, cluster: Cluster) -> list[Blocker]:
    """Return what keeps the network's nodes from sending its routes.

    Someone else's advertisement is judged by its condition alone.
    """
    cudns = _advertised(network, advertisement, cluster)
    return [blocker for cudn in cudns for blocker in _network_blockers(cudn, network, advertisement, cluster)]


def _advertised(network: Network, advertisement: Resource, cluster: Cluster) -> list[Resource]:
    """Return a tenant's own CUDN, or else the networks that the advertisement selects.

    A CUDN with no namespace has no routes.
    """
    if network.of_kind(CUDN) or not (network.owner and network.handling.guards_advertising):
        return list(filter(None, map(cluster.stored, network.of_kind(CUDN))))
    in_use = [cudn for cudn in cluster.all(CUDN) if namespaces_of(cudn, cluster)]
    names = pod_networks(advertisement, in_use)
    return [_DEFAULT if name == DEFAULT_NETWORK else cluster.objects[CUDN][name] for name in names]


def _network_blockers(cudn: Resource, network: Network, advertisement: Resource, cluster: Cluster) -> list[Blocker]:
    sources = sources_by_node(advertisement, cluster)
    generated = copies_by_node(advertisement.name, cluster)
    # A node that has joined since the plan is left to the next round.
    planned = set(network.nodes or sources)
    # With dynamic allocation, a node has a generated FRRConfiguration only while a pod there needs the network.
    is_dynamic = bool(cudn.condition("NodesSelected"))
    peerings = {key: peering for own in sources.values() for key, peering in own.items()}
    parsed = {key: Source(peering) for key, peering in peerings.items()}
    blockers = []
    for name, own_sources in sources.items():
        if name not in planned or cluster.is_skipped(name):
            continue
        node = cluster.nodes[name]
        own_generated = generated.get(name, {})
        has_vrf = node.state is not None and node.state.has_ovn_vrf(cudn.name)
        if is_dynamic and not (own_generated or has_vrf):
            continue
        if _should_advertise(network, node, own_sources.values()):
            unsent = _unsent_versions(advertisement, own_sources.values())
            own_parsed = {key: parsed[key] for key in own_sources}
            blockers += _node_blockers(cudn, node, own_parsed, own_generated, unsent, cluster)
    if not reports_running_config(cluster):
        message = (
            "FRRNodeStates cannot be read, so the run cannot confirm that the nodes advertise the routes of "
            f"{cudn.name}"
        )
        blockers.append(Blocker("FRRNodeState", Finding("routes-not-verified", message)))
    return blockers


def _should_advertise(network: Network, node: Node, sources: Iterable[Resource]) -> bool:
    has_peers = any(NO_UPLINK_LABEL not in source.labels for source in sources)
    return has_peers and (node.is_reachable if network.has_uplinks else node.ready)


def _node_blockers(
    cudn: Resource, node: Node, sources: _Sources, generated: _Peerings, unsent_versions: set[int], cluster: Cluster
) -> list[Blocker]:
    def blocker(awaited: str, problem: str, *reads: Read) -> list[Blocker]:
        message = f"The routes of {cudn.name} are not advertised"
        finding = Finding("routes-not-advertised", message, node=node.name, detail=problem)
        rarely = (Read(ADVERTISEMENT, rarely=True), Read(PEERING, rarely=True), Read(NODE, node.name, rarely=True))
        return [Blocker(f"{awaited} the routes of {cudn.name}", finding, reads + rarely)]

    prefixes = {name: set(sent_prefixes(peering)) for name, peering in generated.items()}
    if problem := _generation_problem(sources, generated, prefixes, node):
        return blocker("OVN-Kubernetes to generate", problem, Read(PEERING))
    sent = {prefix for own in prefixes.values() for prefix in own}
    if problem := _prefix_problem(cudn, node, sent, unsent_versions):
        return blocker("OVN-Kubernetes to generate", problem, Read(PEERING), Read(NODE, node.name))
    if missing := not_running(sent, node, cluster):
        problem = f"FRR has not loaded {', '.join(missing)}"
        return frr_blockers(node.name, cluster) or blocker("frr-k8s to load", problem, Read(FRR_STATE, node.name))
    return []


def _generation_problem(sources: _Sources, generated: _Peerings, prefixes: dict[str, set[Prefix]], node: Node) -> str:
    for name, source in sources.items():
        if name not in generated:
            return f"OVN-Kubernetes has generated no FRRConfiguration from {name}"
        if not source.is_current_in(generated[name], prefixes[name], node.addresses):
            return f"the FRRConfiguration generated from {name} is out of date"
    obsolete = sorted(generated.keys() - sources.keys())
    return f"the FRRConfiguration generated from {obsolete[0]} still exists" if obsolete else ""


def _unsent_versions(advertisement: Resource, sources: Iterable[Resource]) -> set[int]:
    """Return the IP versions in which the sources have no neighbor. An unnumbered one counts as IPv4.

    The variables of a tenant in its own VRF must carry each of its versions.
    """
    optional = [source for source in sources if not (is_compiled(source) and target_vrf(advertisement))]
    peers = [frr.peer_of(neighbor) for source in optional for _router, neighbor in frr.neighbors(source.spec)]
    return {4, 6} - set(map(_version_of, peers)) if peers else set()


def _version_of(address: str) -> int:
    return 6 if ":" in address else 4


def _prefix_problem(cudn: Resource, node: Node, sent: set[Prefix], unsent_versions: set[int]) -> str:
    if dig(cudn.spec, "network", "topology") == "Layer3":
        subnets = list(node.pod_subnets if cudn is _DEFAULT else node.tenant_subnets.get(cudn.name, ()))
        if not subnets:
            return "the node has no subnet of the network"
    else:
        subnets = [str(subnet) for subnet, _length in subnets_of(cudn)]
    subnets = [subnet for subnet in subnets if _version_of(subnet) not in unsent_versions]
    due = set(map(frr.canonical_prefix, _due_prefixes(cudn, node, subnets)))
    missing = sorted(due - {prefix.cidr for prefix in sent})
    return f"no generated FRRConfiguration advertises {', '.join(missing)}" if missing else ""


def _due_prefixes(cudn: Resource, node: Node, subnets: list[str]) -> list[str]:
    """Return what the node must send. Over EVPN, that is its VTEP's address, and the subnets only from an IP-VRF."""
    evpn = dig(cudn.spec, "network", "evpn")
    if not evpn:
        return subnets
    prefixes = []
    if vtep_address := node.vteps.get(evpn.get("vtep")):
        prefixes.append(vtep_address)
    if evpn.get("ipVRF"):
        prefixes += subnets
    return prefixes


def not_running(sent: set[Prefix], node: Node, cluster: Cluster) -> list[str]:
    if not reports_running_config(cluster):
        return []
    state = cluster.objects[FRR_STATE].get(node.name)
    running = state.status.get(frr.RUNNING_PREFIXES, {}) if state else {}
    return sorted(prefix.cidr for prefix in sent if prefix.cidr not in running.get(prefix.vrf, ()))
