"""The Argo CD sync wave of each rendered object: its stage's, or one for each batch of nodes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .._base.documents import number
from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import POLICY, Resource
from .._objects.stages import STATIC_ROUTES
from .._objects.static_routes import holds_routes
from .._plan.changes import CREATE, Change, Plan
from .._readiness.object_types.registry import stage_of
from .batches import check_batching, queues_by_batch
from .controls import Controls

WAVE_ANNOTATION = "argocd.argoproj.io/sync-wave"
_WAVES_A_STAGE = 10_000  # more than a cluster has nodes


class Waves:
    def __init__(
        self, networks: list[Network], kept: Sequence[Resource], cluster: Cluster, batching: Controls | None
    ) -> None:
        """Number the batches. `kept` are earlier policies that stay as they are, and keep their nodes' places."""
        self._kept = kept
        self._cluster = cluster
        self._batching = batching
        self._plan = Plan(tuple(networks), tuple(_creations(networks, cluster) if batching else ()))
        self._batches = self._number_batches(batching) if batching else {}

    def check(self) -> Iterator[Finding]:
        return check_batching(self._plan, self._cluster, self._batching.batch_by if self._batching else None)

    def of(self, network: Network, resource: Resource) -> int:
        stage = (STATIC_ROUTES if holds_routes(resource) else stage_of(resource.kind, network)).sync_wave
        if self._batching is None:
            return stage
        batch = self._batch_of(stage, resource.node) if resource.kind == POLICY and resource.node else 0
        return stage * _WAVES_A_STAGE + batch

    def _batch_of(self, stage: int, node: str) -> int:
        """Return the node's batch. A deleted node's policy never becomes Available, so it goes in the last."""
        if (stage, node) in self._batches:
            return self._batches[stage, node]
        return max((place for (wave, _node), place in self._batches.items() if wave == stage), default=0)

    def _number_batches(self, batching: Controls) -> dict[tuple[int, str], int]:
        """Return each node's batch, by a stage's wave and the node."""
        by_stage: dict[int, list[Change]] = {}
        for change in self._plan.changes:
            if change.resource.node and change.nodes:
                by_stage.setdefault(change.stage.sync_wave, []).append(change)
        for policy in self._kept:
            changes = by_stage.get(_stage_of(policy))
            if changes and policy.node:
                changes.append(replace(changes[0], wanted=policy, nodes=tuple(self._cluster.targets(policy))))
        places = {}
        for stage, changes in by_stage.items():
            for place, queues in enumerate(queues_by_batch(changes, batching, self._cluster), start=1):
                places.update({(stage, queue[0].resource.node): place for queue in queues})
        return places


def _stage_of(rendered: Resource) -> int:
    wave = number(rendered.annotations.get(WAVE_ANNOTATION)) or 0
    return wave // _WAVES_A_STAGE or wave


def _creations(networks: list[Network], cluster: Cluster) -> Iterator[Change]:
    """Yield the changes of a first apply, so that a wave does not depend on what an edit touches."""
    for network in networks:
        for policy in network.of_kind(POLICY):
            yield Change(network, CREATE, policy, None, nodes=tuple(cluster.targets(policy)))
