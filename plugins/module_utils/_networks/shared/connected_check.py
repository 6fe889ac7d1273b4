"""Which of a network's FRRConfigurations turn FRR's connected check off. See _objects/connected_check.py for why."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..._base.findings import Finding
from ..._objects.cluster import Cluster
from ..._objects.compare import same_spec
from ..._objects.connected_check import checked_peers, with_check_off
from ..._objects.network import Network
from ..._objects.resources import NO_UPLINK_LABEL, PEERING, Resource
from ..._objects.supplements import is_supplement
from ..._schema.schema import Option

CONNECTED_CHECK = Option(
    "bool",
    "Whether FRR checks that an IPv4 eBGP peer is directly connected. FRR 10 can get this check wrong. If unset, the "
    "check is off in new and edited FRRConfigurations.",
)


def set_connected_check(network: Network, wanted: bool | None, cluster: Cluster) -> Iterator[Finding]:
    """Turn the check off in the network's peerings, and warn where it stays on."""
    exposed: set[str] = set()
    for index, resource in enumerate(network.resources):
        if not _is_affected(resource):
            continue
        stays_on = _is_stored_as_is(resource, cluster) if wanted is None else wanted
        if stays_on:
            exposed.update(checked_peers(resource.spec))
        else:
            network.resources[index] = replace(resource, spec=with_check_off(resource.spec))
    if exposed:
        message = (
            f"{network.name} has FRR's connected check on. With FRR 10, the sessions to {', '.join(sorted(exposed))} "
            "can stay Active after a node boots or its uplink is activated"
        )
        yield Finding("connected-check-on", message)


def _is_affected(resource: Resource) -> bool:
    if resource.kind != PEERING or is_supplement(resource) or NO_UPLINK_LABEL in resource.labels:
        return False
    return bool(checked_peers(resource.spec))


def _is_stored_as_is(peering: Resource, cluster: Cluster) -> bool:
    """Earlier releases left the check on, and an upgrade must not reconfigure the nodes unasked."""
    stored = cluster.stored(peering)
    return stored is not None and same_spec(peering, stored)
