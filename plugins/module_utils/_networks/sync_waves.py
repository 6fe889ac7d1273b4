"""The Argo CD sync wave of each rendered object: its stage's, or one for each batch of nodes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import POLICY, Resource
from .._objects.stages import STATIC_ROUTES
from .._objects.static_routes import holds_routes
from .._plan.batches import node_batches
from .._plan.changes import CREATE, Change, Plan
from .._plan.checks.batching import check_batching

_WAVES_A_STAGE = 10_000  # more than a cluster has nodes


@dataclass(frozen=True)
class Batching:
    sizes: Sequence[int | str]
    label: str | None


class Waves:
    def __init__(self, networks: list[Network], cluster: Cluster, batching: Batching | None) -> None:
        self._cluster = cluster
        self._batching = batching
        self._plan = Plan(networks, list(_creations(networks, cluster)) if batching else [])
        self._batches = self._number_batches(batching) if batching else {}

    def check(self) -> Iterator[Finding]:
        return check_batching(self._plan, self._cluster, self._batching.label if self._batching else None)

    def of(self, network: Network, resource: Resource) -> int:
        stage = (STATIC_ROUTES if holds_routes(resource) else network.stage_of(resource.kind)).sync_wave
        if self._batching is None:
            return stage
        batch = self._batches.get((stage, resource.node), 0) if resource.kind == POLICY else 0
        return stage * _WAVES_A_STAGE + batch

    def _number_batches(self, batching: Batching) -> dict[tuple[int, str], int]:
        """By a stage's wave and a node."""
        by_stage: dict[int, list[Change]] = {}
        for change in self._plan.changes:
            if change.resource.node and change.nodes:
                by_stage.setdefault(change.stage.sync_wave, []).append(change)
        return {
            (stage, node): number
            for stage, changes in by_stage.items()
            for number, batch in enumerate(node_batches(changes, batching.sizes, self._cluster, (), batching.label), 1)
            for node in batch
        }


def _creations(networks: list[Network], cluster: Cluster) -> Iterator[Change]:
    """As for a first apply, so that a wave does not depend on what an edit touches."""
    for network in networks:
        for policy in network.of_kind(POLICY):
            yield Change(network, CREATE, policy, None, nodes=cluster.targets(policy))
