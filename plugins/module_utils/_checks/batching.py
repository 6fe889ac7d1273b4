"""Whether the plan can be cut into batches along a node label."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding, invalid
from .._base.names import join_names
from .._objects.cluster import Cluster
from .._objects.resources import POLICY
from .._plan.batches import label_value
from .._plan.changes import KEEP, Plan
from .._schema.schema import nearest


def check_batching(plan: Plan, cluster: Cluster, label: str | None) -> Iterator[Finding]:
    writes = [change for change in plan.of_kind(POLICY) if change.action != KEEP and change.nodes]
    if not (label and writes):
        return
    known = {key for node in cluster.nodes.values() for key in node.labels}
    if label not in known:
        close = nearest(label, known)
        fix = f"Did you mean {close}?" if close else "Name a label that the nodes have."
        yield invalid("batch_by", f"no node has the label {label}", fix)
    for change in writes:
        values = {label_value(node, label, cluster) for node in change.nodes}
        if len(values) > 1:
            spanned = join_names(sorted("none" if value is None else value for value in values))
            message = f"One policy of {change.network.name} changes nodes with different {label}: {spanned}"
            yield Finding("policy-spans-batches", message)
