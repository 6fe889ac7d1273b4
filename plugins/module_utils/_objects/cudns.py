"""Reading a ClusterUserDefinedNetwork."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base.addresses import Subnet, parsed_subnet
from .._base.documents import Json, dicts_at, dig
from .cluster import Cluster
from .resources import NAMESPACE, Resource, selects


def topology_block(network_spec: Any) -> Json:
    return dig(network_spec, str(dig(network_spec, "topology")).lower()) or {}


def is_primary(network_spec: Any) -> bool:
    return topology_block(network_spec).get("role") == "Primary"


def subnets_of(cudn: Resource) -> Iterator[tuple[Subnet, int | None]]:
    """Each with the length of a node's subnet. One that cannot be read is left to the API server to name."""
    for given in topology_block(cudn.spec.get("network")).get("subnets") or []:
        if subnet := parsed_subnet(str(given.get("cidr") if isinstance(given, dict) else given)):
            yield subnet, dig(given, "hostSubnet")


def namespaces_of(cudn: Resource, cluster: Cluster) -> list[Resource]:
    selector = cudn.spec.get("namespaceSelector")
    return [namespace for namespace in cluster.all(NAMESPACE) if selects(selector, namespace.labels)]


def advertises(advertisement: Resource, cudn: Resource) -> bool:
    selectors = (
        dig(entry, "clusterUserDefinedNetworkSelector", "networkSelector")
        for entry in dicts_at(advertisement.spec, "networkSelectors")
    )
    return any(selector is not None and selects(selector, cudn.labels) for selector in selectors)
