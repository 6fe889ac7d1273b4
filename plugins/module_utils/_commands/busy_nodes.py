"""Lets verify wait for healthy nodes that are applying a policy again, as after a change of a label or a restart."""

from __future__ import annotations

from collections.abc import Iterable

from .._base.progress import Progress
from .._kube.reader import ClusterReader
from .._nmstate.compare import differences
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import ENACTMENT, POLICY, Resource, desired_of
from .._objects.status import Phase
from .._readiness.blockers import Persistence, Read
from .._readiness.policies import current_enactment, enactment_blocker

_LONGEST_WAIT = 120.0  # seconds; as long as a handler gives one probe
_AT_WORK = (Phase.UNSEEN, Phase.PENDING, Phase.APPLYING)


def await_busy_nodes(networks: Iterable[Network], reader: ClusterReader, progress: Progress) -> None:
    """Wait for nodes that are reapplying their policies.

    A report alone is not enough, because it may show an attempt that will be rolled back.
    """
    cluster = reader.cluster
    stored = filter(None, (cluster.stored(policy) for network in networks for policy in network.of_kind(POLICY)))
    enacted = [(policy, node) for policy in stored for node in cluster.enactments.get(policy.object_key, ())]
    busy = [(policy, node) for policy, node in enacted if _is_at_work(policy, node, cluster)]
    busy = [(policy, node) for policy, node in busy if _has_already(policy, node, cluster)]
    started = progress.now()
    while busy and (waited := progress.now() - started) < _LONGEST_WAIT:
        progress.remind("Waiting for nodes that are reapplying their policies")
        progress.sleep(max(0.5, waited / 10))
        _read_again({(policy.object_key, node) for policy, node in busy}, reader)
        busy = [(policy, node) for policy, node in busy if _is_at_work(policy, node, cluster)]


def _is_at_work(policy: Resource, node: str, cluster: Cluster) -> bool:
    enactment = current_enactment(policy, node, cluster)
    if enactment is None or enactment.phase not in _AT_WORK:
        return False
    return enactment_blocker(policy, node, enactment, cluster).persistence == Persistence.TRANSIENT


def _has_already(policy: Resource, name: str, cluster: Cluster) -> bool:
    node = cluster.nodes.get(name)
    if not (node and node.state and node.is_reachable) or cluster.is_skipped(name):
        return False
    return not any(differences(read_desired(desired_of(policy)), node.state))


def _read_again(awaited: set[tuple[str, str]], reader: ClusterReader) -> None:
    """Read the awaited nodes again.

    The other nodes of a shared policy keep their first reading, or the wait would move from node to node.
    """
    enactments = reader.cluster.enactments
    earlier = [enactment for policy in dict(awaited) for enactment in enactments.get(policy, {}).values()]
    reader.refresh(Read(ENACTMENT, policy) for policy, _node in awaited)
    for enactment in earlier:
        if (enactment.policy, enactment.node) not in awaited:
            enactments.setdefault(enactment.policy, {})[enactment.node] = enactment
