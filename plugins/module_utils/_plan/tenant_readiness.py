"""Whether networks, advertisements and BGP sessions are up."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .._base.findings import Finding
from .._base.names import NAME_LIMIT
from .._nmstate.link import Link
from .._nmstate.state import OVN_PORT_PREFIX, NetState
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.cudns import is_primary, namespaces_of
from .._objects.origin import is_compiled
from .._objects.resources import COVER_LABEL, CUDN, FRR_STATE, GENERATED_BY_LABEL, NODE, PEERING, SESSION, Resource
from .._objects.status import Session
from .blockers import Blocker, Persistence, Read
from .changes import Change
from .policy_readiness import reach_blockers, vrf_blockers


def network_blockers(change: Change, cluster: Cluster) -> list[Blocker]:
    """A tenant's uplinks wait for the VRF node by node. Any other network has nothing else to show it."""
    name = change.resource.name
    blockers = _cudn_gaps(name, cluster)
    if blockers or change.network.has_uplinks:
        return blockers
    cudn = cluster.objects[CUDN][name]
    transport = cudn.condition("TransportAccepted")
    if change.network.handling.awaits_transport and transport.get("status") != "True":
        message = f"The EVPN transport of {name} is not accepted: {transport.get('message') or 'it has no status'}"
        return [Blocker(f"the EVPN transport of {name}", Finding("network-not-created", message), (Read(CUDN, name),))]
    has_named_vrf = is_primary(cudn.spec.get("network")) and len(name) <= NAME_LIMIT and name != "default"
    # With dynamic allocation, a node has the VRF only while a pod there needs it.
    if not has_named_vrf or not namespaces_of(cudn, cluster) or cudn.condition("NodesSelected"):
        return []
    reporting = [node.name for node in cluster.nodes.values() if node.state]
    return vrf_blockers(NetState({"": Link("", controller=name)}), reporting, cluster)


def _cudn_gaps(name: str, cluster: Cluster) -> list[Blocker]:
    def blocker(problem: str, persistence: Persistence = Persistence.TRANSIENT) -> list[Blocker]:
        finding = Finding("network-not-created", f"Network {name} {problem}")
        return [Blocker(f"network {name}", finding, (Read(CUDN, name),), persistence)]

    cudn = cluster.objects[CUDN].get(name)
    if cudn is None:
        return blocker("does not exist", Persistence.SUSPECT)
    for condition in map(cudn.condition, ("NetworkCreated", "NetworkAllocationSucceeded")):
        if condition.get("status") == "False":
            return blocker(f"reports {condition.get('reason')}: {condition.get('message')}", Persistence.SUSPECT)
    created = cudn.condition("NetworkCreated")
    if created.get("status") != "True":
        return blocker("has no NetworkCreated condition; is OVN-Kubernetes' cluster manager running?")
    # The condition names no generation, but its message lists the namespaces that it has served.
    listed = re.search(r"\[([^\]]*)\]\W*$", created.get("message") or "")
    served = set(re.findall(r"[a-z0-9][-a-z0-9]*", listed[1])) if listed else None
    waiting = [each.name for each in namespaces_of(cudn, cluster) if not each.deleting and served is not None]
    missing = sorted(set(waiting) - (served or set()))
    return blocker(f"has not reached the namespaces {', '.join(missing)}") if missing else []


def advertisement_blockers(wanted: Resource, cluster: Cluster) -> list[Blocker]:
    stored = cluster.stored(wanted)
    accepted = stored.condition("Accepted") if stored else {}
    fresh = stored is not None and accepted.get("observedGeneration", stored.generation) == stored.generation
    if fresh and accepted.get("status") == "True":
        return []
    reason = accepted.get("message") if fresh and accepted else "it has no status for this generation"
    rejected = fresh and accepted.get("reason") == "ConfigurationError" and "will wait for" not in str(reason)
    finding = Finding("advertisement-not-accepted", f"{wanted.title} is not accepted: {reason}")
    return [
        Blocker(
            wanted.title,
            finding,
            (Read(wanted.kind, wanted.key),),
            Persistence.SUSPECT if rejected else Persistence.TRANSIENT,
        )
    ]


def deletion_blockers(deleted: Resource, cluster: Cluster) -> list[Blocker]:
    stored = cluster.stored(deleted)
    if stored is None:
        return []
    reason = stored.condition("NetworkCreated").get("message") or "a finalizer holds it"
    finding = Finding("deletion-pending", f"{deleted.title} has not gone: {reason}")
    return [Blocker(f"{deleted.title} to go", finding, (Read(deleted.kind, deleted.key),))]


def generated_copies(advertisement: str, cluster: Cluster) -> list[Resource]:
    return [each for each in cluster.all(PEERING) if each.labels.get(GENERATED_BY_LABEL) == advertisement]


def withdrawal_blockers(advertisement: str, cluster: Cluster) -> list[Blocker]:
    if not generated_copies(advertisement, cluster):
        return []
    finding = Finding("deletion-pending", f"The FRRConfigurations that OVN generated for {advertisement} have not gone")
    return [Blocker(f"the routes of {advertisement} to be withdrawn", finding, (Read(PEERING),))]


def expected_sessions(peerings: Iterable[Resource], cluster: Cluster) -> list[Session]:
    sessions = (
        Session(node, frr.vrf_of(router), frr.peer_of(neighbor))
        for peering in peerings
        if COVER_LABEL not in peering.labels
        for router, neighbor in frr.neighbors(peering.spec)
        for node in _peering_nodes(peering, frr.vrf_of(router), cluster)
    )
    return list(dict.fromkeys(sessions))


def _peering_nodes(peering: Resource, vrf: str, cluster: Cluster) -> list[str]:
    """A configuration given as it is must often select nodes with no uplink, to keep an advertisement accepted."""
    targets = cluster.targets(peering)
    if not vrf or is_compiled(peering):
        return targets
    return [name for name in targets if links_in(vrf, cluster.nodes[name].state)] or targets


def links_in(vrf: str, state: NetState | None) -> list[Link]:
    """The addressed interfaces of a VRF, less OVN's own."""
    links = [link for link in state.interfaces.values() if state.vrf_of(link.name) == vrf] if state else []
    return [link for link in links if link.addresses and not link.name.startswith(OVN_PORT_PREFIX)]


def session_blockers(sessions: Iterable[Session], cluster: Cluster) -> list[Blocker]:
    if SESSION in cluster.missing_kinds:
        finding = Finding("bgp-state-unavailable", "The cluster has no BGPSessionState")
        return [Blocker("BGP session state", finding, persistence=Persistence.PERMANENT) for _ in list(sessions)[:1]]
    blockers: list[Blocker] = []
    for session in sessions:
        node, state = cluster.nodes.get(session.node), cluster.sessions.get(session)
        if node is None:
            continue
        if not node.ready:
            blockers += reach_blockers(node.name, cluster)
        elif failure := _frr_failure(node.name, cluster):
            # The old configuration keeps running, so a session that is up proves nothing.
            finding = Finding("frr-config-failed", f"frr-k8s reports: {failure}", node=node.name)
            blockers.append(
                Blocker(
                    "frr-k8s to load its configuration", finding, (Read(FRR_STATE, node.name),), Persistence.SUSPECT
                )
            )
        elif state is None or not state.is_up:
            message = f"The {session.title} is not Established"
            finding = Finding("bgp-session-down", message, node=node.name, detail=state.bgp if state else "no report")
            reads = (Read(SESSION), Read(FRR_STATE, node.name, rarely=True), Read(NODE, node.name, rarely=True))
            blockers.append(Blocker(f"the {session.title}", finding, reads))
    return blockers


def _frr_failure(node: str, cluster: Cluster) -> str:
    state = cluster.objects[FRR_STATE].get(node)
    results = [state.status.get(key) for key in ("lastConversionResult", "lastReloadResult")] if state else []
    return next((" ".join(result.split())[:300] for result in results if result and result != "success"), "")
