"""Whether a set of resolvers has passed the handler's DNS probe on some node.

The handler probes DNS only if names resolved before the attempt, and its rollback can leave the new resolvers in place.
The next attempt on that node then succeeds with dead resolvers, so its success must not carry them to other nodes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from .._base.findings import Finding
from .._base.names import join_names
from .._nmstate.state import read_desired
from .._objects.cluster import Cluster
from .._objects.resources import POLICY, Resource, desired_of
from .._objects.status import Enactment, Phase
from .._plan.changes import KEEP, Change
from .._readiness import failures


class ResolverWrite(NamedTuple):
    network: str
    node: str
    resolvers: frozenset[str]


class ResolverProof:
    """Judges the cluster as it is when the object is made."""

    def __init__(self, cluster: Cluster, trusts_retries: bool = False) -> None:
        """With `trusts_retries`, a handler's success counts although an earlier attempt failed."""
        self._cluster = cluster
        self._trusts_retries = trusts_retries
        self._unproven: dict[frozenset[str], list[str]] = {}

    def writes_at_risk(self, changes: Iterable[Change]) -> Iterator[ResolverWrite]:
        """Return the writes that take a resolver from a node, or that follow a failed DNS probe there."""
        for change in changes:
            resolvers = _stated_resolvers(change.wanted) if change.action != KEEP else frozenset()
            for node in change.nodes if resolvers else ():
                loses_one = not self._running_on(node) <= resolvers
                if loses_one or any(map(_failed_dns_probe, self._setbacks.get(node, ()))):
                    yield ResolverWrite(change.network.name, node, resolvers)

    def check(self, writes: Iterable[ResolverWrite]) -> Iterator[Finding]:
        for network, node, resolvers in writes:
            if resolvers not in self._unproven:
                self._unproven[resolvers] = self._nodes_without_proof(resolvers)
            if holders := self._unproven[resolvers]:
                message = (
                    f"{network}: the resolvers {', '.join(sorted(resolvers))} may not work. Only "
                    f"{join_names(holders)} has them, after a failed attempt, and the nmstate handler skips its DNS "
                    "probe where DNS is already broken"
                )
                yield Finding("resolvers-not-proven", message, node=node)

    def _nodes_without_proof(self, resolvers: frozenset[str]) -> list[str]:
        """Return the nodes that have these resolvers after a failed attempt. Empty if another node relies on them."""
        holders = [node for node in sorted(self._setbacks) if self._running_on(node) == resolvers]
        if not holders:
            return []
        others = (self._running_on(node) for node in self._cluster.nodes if node not in self._setbacks)
        is_proven = any(running and running <= resolvers for running in others)
        return [] if is_proven else holders

    def _running_on(self, name: str) -> frozenset[str]:
        node = self._cluster.nodes.get(name)
        if node is None or not node.state:
            return frozenset()
        return frozenset(node.state.resolvers or ())

    @cached_property
    def _setbacks(self) -> dict[str, list[Enactment]]:
        """By node, the enactments of policies with resolvers in which an attempt has failed."""
        found: dict[str, list[Enactment]] = {}
        for policy in self._cluster.all(POLICY):
            for node, enactment in self._cluster.enactments.get(policy.object_key, {}).items():
                was_retried = bool(enactment.failed_attempts) and not self._trusts_retries
                if (was_retried or _failed_dns_probe(enactment)) and _stated_resolvers(policy):
                    found.setdefault(node, []).append(enactment)
        return found


def check_resolver_proof(changes: Iterable[Change], cluster: Cluster, is_healing: bool) -> Iterator[Finding]:
    """Check that new DNS servers are known to work.

    heal uses the servers of a successful run, so only a probe that is still failing stops it.
    """
    proof = ResolverProof(cluster, trusts_retries=is_healing)
    return proof.check(proof.writes_at_risk(changes))


def _stated_resolvers(policy: Resource | None) -> frozenset[str]:
    return frozenset(read_desired(desired_of(policy)).resolvers or ())


def _failed_dns_probe(enactment: Enactment) -> bool:
    return enactment.phase == Phase.FAILED and failures.code_of(enactment.message) == "dns-probe-failed"
