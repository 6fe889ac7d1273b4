"""When node access is tried: before the change, because a probe that cannot run afterwards looks like its fault."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._base.names import natural
from .._objects.cluster import Cluster
from .._objects.resources import ADVERTISEMENT, POLICY
from .._plan.changes import Plan
from .steps import Batch, CheckAccess


def with_access_checks(batches: list[Batch], plan: Plan, cluster: Cluster) -> Iterator[Batch]:
    """Try each node that may be probed once, at the start of the first batch that writes to it.

    The first batch of nodes is tried before the run's very first write, as are the nodes that no batch writes to.
    A fault that all nodes share, such as a missing image, then stops the run with nothing changed.
    """
    untried = _nodes_to_probe(plan, cluster)
    written = [_nodes_written_by(batch) for batch in batches]
    first_nodes = next(filter(None, written), set())
    due = first_nodes | untried.difference(*written)
    for batch, own in zip(batches, written):
        nodes = untried & (due | own) if batch.writes else set()
        if not nodes:
            yield batch
            continue
        untried -= nodes
        check = CheckAccess(tuple(sorted(nodes, key=natural)))
        yield replace(batch, steps=(check, *batch.steps))


def _nodes_to_probe(plan: Plan, cluster: Cluster) -> set[str]:
    """Return the nodes of the policies and the advertised networks that stay. A removal leaves nothing to probe."""
    names: set[str] = set()
    for change in plan.of_kind(POLICY):
        if change.wanted:
            names.update(change.nodes)
    for change in plan.of_kind(ADVERTISEMENT):
        if change.wanted:
            names.update(change.network.nodes)
    reachable = {node.name for node in cluster.nodes.values() if node.is_reachable}
    return {name for name in names & reachable if not cluster.is_skipped(name)}


def _nodes_written_by(batch: Batch) -> set[str]:
    if not batch.writes:
        return set()
    return {node for change in batch.changes for node in change.nodes}
