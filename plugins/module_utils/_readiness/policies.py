"""Whether a policy has really reached its nodes. The policy's own conditions are never believed."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import filterfalse

from .._base.documents import dig, number
from .._base.findings import Finding
from .._base.masking import without_quoted_secrets
from .._nmstate.compare import comparison
from .._nmstate.link import Difference
from .._nmstate.naming import resolved
from .._nmstate.state import NetState, read_desired
from .._nmstate.stated import NOT_VERIFIED
from .._objects.cluster import Cluster
from .._objects.records import lingering_addresses
from .._objects.resources import CUDN, ENACTMENT, NETWORK_LABEL, NODE, NODE_STATE, POD, POLICY, Resource, desired_of
from .._objects.status import Enactment, Phase
from . import failures
from .blockers import Blocker, Persistence, Read
from .leases import lease_blockers

SLOT_LEAKED = "rollout-slot-leaked"
VRF_MISSING = "vrf-not-yet-on-node"
NO_REPORT = "A selected node has no NodeNetworkState"
DRIFT = ("node-state-differs", "route-not-in-vrf-table")
_BUSY = (Phase.APPLYING, Phase.RETRYING)


def subject(policy: Resource) -> str:
    """Return what messages call the policy.

    A policy for one node goes by its network, so that one cause on many nodes is one finding.
    """
    return f"the policy of {policy.labels.get(NETWORK_LABEL)}" if policy.node else f"policy {policy.name}"


def reach_blockers(name: str, cluster: Cluster) -> list[Blocker]:
    """Return why no policy can reach the node, if none can."""
    node = cluster.nodes.get(name)
    if node is None or node.is_reachable or cluster.is_skipped(name):
        return []
    reads = (Read(NODE, name), Read(NODE_STATE, name), Read(POD, rarely=True))
    if not node.ready:
        finding = Finding("node-not-ready", "A selected node is not Ready", node=name)
        return [Blocker("the node to be Ready", finding, reads)]
    if node.state:
        message = "The nmstate handler of a selected node is not running, so its report may be out of date"
        finding = Finding("no-handler-on-node", message, node=name)
        return [Blocker("the nmstate handler", finding, (Read(POD), Read(NODE, name, rarely=True)))]
    finding = Finding("no-handler-on-node", NO_REPORT, node=name)
    return [Blocker("the nmstate handler", finding, reads, Persistence.SUSPECT)]


def vrf_blockers(desired: NetState, nodes: Collection[str], cluster: Cluster) -> list[Blocker]:
    """Return a blocker for each controller that the policy names, does not make, and a node does not have yet."""
    return _controller_blockers(_outside_controllers(desired), nodes, cluster)


def network_vrf_blockers(vrf: str, cluster: Cluster) -> list[Blocker]:
    """Return a blocker for each reporting node that does not have a network's VRF yet."""
    reporting = [node.name for node in cluster.nodes.values() if node.state]
    return _controller_blockers([vrf], reporting, cluster)


def _controller_blockers(vrfs: list[str], nodes: Collection[str], cluster: Cluster) -> list[Blocker]:
    if not vrfs:
        return []
    blockers = []
    for name in filterfalse(cluster.is_skipped, nodes):
        blockers += reach_blockers(name, cluster)
        node = cluster.nodes.get(name)
        if node and node.ready and node.state:
            blockers += [_missing_vrf(vrf, name) for vrf in vrfs if not _has_controller(node.state, vrf, cluster)]
    return blockers


def _outside_controllers(desired: NetState) -> list[str]:
    present = [link for link in desired.links() if not link.absent]
    controllers = {link.controller for link in present if link.controller}
    return sorted(name for name in controllers if not desired.find(name))


def _missing_vrf(vrf: str, node: str) -> Blocker:
    finding = Finding(VRF_MISSING, f"VRF {vrf} has not appeared in the node's state", node=node)
    return Blocker(f"VRF {vrf}", finding, (Read(NODE_STATE, node), Read(NODE, node, rarely=True)), needs_asking=True)


def earlier_vrf_blockers(vrf: str, cluster: Cluster) -> list[Blocker]:
    """Return a blocker for each node that reports the VRF of a network which is yet to be made."""
    blockers = []
    for name, node in cluster.nodes.items():
        if node.is_reachable and node.state and node.state.has_ovn_vrf(vrf):
            finding = Finding(VRF_MISSING, f"The node still reports the VRF of an earlier network {vrf}", node=name)
            reads = (Read(NODE_STATE, name),)
            blockers.append(Blocker(f"the earlier VRF {vrf} to be removed", finding, reads, Persistence.SUSPECT, True))
    return blockers


def _has_controller(state: NetState, name: str, cluster: Cluster) -> bool:
    return state.has_ovn_vrf(name) if name in cluster.objects[CUDN] else state.find(name) is not None


def current_enactment(policy: Resource, node: str, cluster: Cluster) -> Enactment | None:
    enactment = cluster.enactments.get(policy.object_key, {}).get(node)
    return enactment if enactment and enactment.generation == policy.generation else None


def is_applying(policy: Resource, cluster: Cluster) -> bool:
    enactments = cluster.enactments.get(policy.object_key, {})
    return any(_is_ready(node, cluster) for node, enactment in enactments.items() if enactment.phase in _BUSY)


def is_between_nodes(policy: Resource, cluster: Cluster) -> bool:
    """Return whether a slot is free for a waiting handler, which takes it only at its next look, up to 30 s later."""
    enactments = cluster.enactments.get(policy.object_key, {})
    waiting = [node for node, enactment in enactments.items() if enactment.phase == Phase.PENDING]
    return not _slots_counted(policy) and any(_is_ready(node, cluster) for node in waiting)


def _is_ready(node: str, cluster: Cluster) -> bool:
    if cluster.elsewhere and node in cluster.elsewhere.nodes:
        return cluster.elsewhere.nodes[node].ready
    return node in cluster.nodes and cluster.nodes[node].ready


def policy_blockers(
    policy: Resource, nodes: Collection[str], cluster: Cluster, stale: Collection[str] = ()
) -> list[Blocker]:
    """Return what keeps the stored policy from being in effect.

    On `stale` nodes, the conditions still date from the generation before.
    """
    return [blocker for blocker in policy_status(policy, nodes, cluster, stale) if blocker.finding.code != NOT_VERIFIED]


def policy_status(
    policy: Resource, nodes: Collection[str], cluster: Cluster, stale: Collection[str] = ()
) -> list[Blocker]:
    """Return the policy's blockers, and a warning for what the nodes cannot show. Nothing waits for that warning."""
    desired = read_desired(policy.spec.get("desiredState"))
    blockers: list[Blocker] = []
    for name in nodes:
        if name not in cluster.nodes or not cluster.nodes[name].is_reachable:
            blockers += reach_blockers(name, cluster)
            continue
        if policy.is_inactive:
            reason = "deferred in the node's bundle" if policy.stored_in else "suspended"
            message = f"{_capital(subject(policy))} is {reason}, and the next run will apply it"
            blockers.append(Blocker(subject(policy), Finding("policy-not-applied", message, node=name)))
            continue
        enactment = None if name in stale else current_enactment(policy, name, cluster)
        if enactment and enactment.phase == Phase.AVAILABLE:
            rendered = read_desired(enactment.rendered) if enactment.rendered else desired
            blockers += _state_blockers(policy, name, rendered, cluster)
        elif enactment is None and ENACTMENT in cluster.unknown_kinds:
            blockers += _state_blockers(policy, name, desired, cluster)
        else:
            blockers.append(enactment_blocker(policy, name, enactment, cluster))
    return blockers


def _reads(policy: Resource, node: str, first: Read) -> tuple[Read, ...]:
    background = (Read(ENACTMENT, policy.object_key), Read(POLICY, policy.object_key), Read(NODE, node))
    return (first, *(read._replace(rarely=True) for read in background))


def _state_blockers(policy: Resource, node: str, desired: NetState, cluster: Cluster) -> Iterator[Blocker]:
    unseen = []
    current = cluster.nodes[node].state or NetState()
    for difference in (*comparison(desired, current), *lingering_addresses(policy, current)):
        if difference.code == NOT_VERIFIED:
            unseen.append(difference.text)
        elif not _is_declared_port(difference, node, cluster):
            message = f"The node does not have what {subject(policy)} says"
            finding = Finding(difference.code, message, node=node, detail=difference.text)
            reads = _reads(policy, node, Read(NODE_STATE, node))
            yield Blocker(f"node state to show {subject(policy)}", finding, reads)
    yield from lease_blockers(subject(policy), desired, cluster.nodes[node])
    if unseen:
        message = (
            f"The node's state does not report these settings of {subject(policy)}: {', '.join(dict.fromkeys(unseen))}"
        )
        yield Blocker("nothing", Finding(NOT_VERIFIED, message, node=node))


def _is_declared_port(difference: Difference, node: str, cluster: Cluster) -> bool:
    """Return whether a port that one policy does not list is attached by another."""
    current = cluster.nodes[node].state
    if not difference.surplus_port or current is None:
        return False
    policies = [policy for policy in cluster.all(POLICY) if node in cluster.targets(policy)]
    for policy in policies:
        declared = resolved(read_desired(desired_of(policy)), current)
        port = declared.find(difference.surplus_port)
        if port and port.controller:
            return True
    return False


def enactment_blocker(policy: Resource, node: str, enactment: Enactment | None, cluster: Cluster) -> Blocker:
    phase = enactment.phase if enactment else Phase.UNSEEN
    error = enactment.message if enactment else ""
    finding, persistence = _diagnose(policy, node, phase, error, cluster)
    # A new generation would restart the nodes that are at work.
    if persistence != Persistence.TRANSIENT and is_applying(policy, cluster):
        persistence = Persistence.TRANSIENT
    # Each of the handler's attempts can take minutes, and so counts as progress.
    failed = enactment.failed_attempts if enactment and phase in _BUSY else 0
    attempt = f", attempt {failed + 1}" if failed else ""
    awaited = f"{subject(policy)} (generation {policy.generation}, {phase.value}{attempt})"
    return Blocker(awaited, finding, _reads(policy, node, Read(ENACTMENT, policy.object_key)), persistence)


def _diagnose(policy: Resource, node: str, phase: Phase, error: str, cluster: Cluster) -> tuple[Finding, Persistence]:
    name = _capital(subject(policy))
    if phase == Phase.FAILED:
        message = f"{name} failed: {handler_error(policy, error, cluster)}"
        return Finding(failures.code_of(error), message, node=node), Persistence.PERMANENT
    # A handler that waits learns of another's failure only at its next look.
    if phase == Phase.ABORTED or (phase == Phase.PENDING and _has_failed(policy, cluster)):
        return Finding("policy-not-attempted", f"{name} was not attempted", node=node), Persistence.SUSPECT
    if phase == Phase.PENDING and (slots := _slots_counted(policy)) and not is_applying(policy, cluster):
        noun = "slots" if slots > 1 else "slot"
        message = f"{name} counts {slots} rollout {noun} as taken while no node is applying it"
        return Finding(SLOT_LEAKED, message, node=node), Persistence.SUSPECT
    if node not in cluster.enactments.get(policy.object_key, {}):
        message = f"No nmstate handler has started to apply {subject(policy)}"
        return Finding("no-handler-on-node", message, node=node), Persistence.TRANSIENT
    return Finding("policy-not-applied", f"{name} is {phase.value}", node=node), Persistence.TRANSIENT


def handler_error(policy: Resource, error: str, cluster: Cluster) -> str:
    """Return the error, short and with no secrets. It can quote a whole bundle, with other networks' secrets too."""
    specs = [other.spec for other in cluster.all(POLICY) if other.object_key == policy.object_key]
    return failures.error_summary(without_quoted_secrets(error, specs))


def _has_failed(policy: Resource, cluster: Cluster) -> bool:
    enactments = cluster.enactments.get(policy.object_key, {}).values()
    return any(
        enactment.generation == policy.generation and enactment.phase == Phase.FAILED for enactment in enactments
    )


def _slots_counted(policy: Resource) -> int:
    counted = dig(policy.status, "unavailableNodeCountMap", str(policy.generation))
    return number(counted) or number(policy.status.get("unavailableNodeCount")) or 0


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def leftover_blockers(policy: Resource, nodes: Collection[str], cluster: Cluster) -> list[Blocker]:
    """Return the enactments that a deleted policy has left, which would be mistaken for those of a new policy with its
    name.
    """
    message = f"The handler has not removed its enactment of {subject(policy)}"
    blockers = []
    for node in cluster.enactments.get(policy.object_key, {}):
        if node in nodes and _is_ready(node, cluster):
            finding = Finding("deletion-pending", message, node=node)
            reads = (Read(ENACTMENT, policy.object_key), Read(NODE, node, rarely=True))
            blockers.append(Blocker(f"the enactments of {subject(policy)} to be deleted", finding, reads))
    return blockers


def needs_new_generation(stored: Resource, blockers: list[Blocker], cluster: Cluster) -> bool:
    """Return whether a run must retry a policy that it finds stored.

    The cause of an earlier failure may have been fixed.
    """
    if stored.is_inactive:
        return True
    ended = _ended_enactments(stored, blockers, cluster)
    if any(failures.is_malformed(enactment.message) for enactment in ended):
        return False
    has_drifted = any(blocker.finding.code in DRIFT for blocker in blockers)
    # On v0.85 a failed node keeps the policy's only slot, and waits for itself when its handler looks again.
    waits_for_itself = bool(stored.node) and any(blocker.finding.code == SLOT_LEAKED for blocker in blockers)
    return bool(ended) or has_drifted or waits_for_itself


def _ended_enactments(stored: Resource, blockers: list[Blocker], cluster: Cluster) -> list[Enactment]:
    ended = []
    for blocker in blockers:
        if blocker.persistence == Persistence.TRANSIENT:
            continue
        enactment = current_enactment(stored, blocker.finding.node, cluster)
        if enactment and enactment.phase in (Phase.FAILED, Phase.ABORTED):
            ended.append(enactment)
    return ended
