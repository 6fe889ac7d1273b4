"""Reading a ClusterUserDefinedNetwork, or a UserDefinedNetwork."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base.addresses import Subnet, parsed_subnet
from .._base.documents import Json, dicts_at, dig
from .cluster import Cluster
from .cni_meaning import HOST_PREFIXES
from .resources import NAMESPACE, UDN, Resource, selects


def network_spec_of(network: Resource) -> Any:
    """Return the part with the topology, which is the whole spec of a UserDefinedNetwork."""
    return network.spec if network.kind == UDN else network.spec.get("network")


def topology_block(network_spec: Any) -> Json:
    return dig(network_spec, str(dig(network_spec, "topology")).lower()) or {}


def with_defaults(network_spec: Json) -> Json:
    """Return the spec with the defaults of its subnets spelt out."""
    block = dict(topology_block(network_spec))
    if per_node := dicts_at(block, "subnets"):
        versions = [6 if ":" in str(entry.get("cidr")) else 4 for entry in per_node]
        block["subnets"] = [
            {"hostSubnet": HOST_PREFIXES[version], **entry} for version, entry in zip(versions, per_node)
        ]
    elif block.get("subnets"):
        block["ipam"] = {"mode": "Enabled", **(dig(block, "ipam") or {})}
    return {**network_spec, str(network_spec.get("topology")).lower(): block}


def is_primary(network_spec: Any) -> bool:
    return topology_block(network_spec).get("role") == "Primary"


def vtep_of(cudn: Resource) -> str:
    """Empty unless its transport is EVPN."""
    return str(dig(cudn.spec, "network", "evpn", "vtep") or "")


def preconfigured_fields(cudn: Resource) -> list[str]:
    """Return the fields that OVN-Kubernetes silently drops unless preconfigured addresses are enabled."""
    block = topology_block(network_spec_of(cudn))
    return [key for key in ("reservedSubnets", "infrastructureSubnets", "defaultGatewayIPs") if block.get(key)]


def subnets_of(cudn: Resource) -> Iterator[tuple[Subnet, int | None]]:
    """Yield each subnet with the length of a node's subnet.

    An unreadable one is skipped, because the API server will name it.
    """
    for given in topology_block(network_spec_of(cudn)).get("subnets") or []:
        if subnet := parsed_subnet(str(given.get("cidr") if isinstance(given, dict) else given)):
            yield subnet, dig(given, "hostSubnet")


def namespaces_of(cudn: Resource, cluster: Cluster) -> list[Resource]:
    if cudn.kind == UDN:
        return list(filter(None, [cluster.objects[NAMESPACE].get(cudn.namespace)]))
    selector = cudn.spec.get("namespaceSelector")
    return [namespace for namespace in cluster.all(NAMESPACE) if selects(selector, namespace.labels)]


def living_namespaces(cudn: Resource, cluster: Cluster) -> set[str]:
    """Return the names of the network's namespaces, less those that are being deleted."""
    return {namespace.name for namespace in namespaces_of(cudn, cluster) if not namespace.deleting}


def advertises(advertisement: Resource, cudn: Resource) -> bool:
    selectors = (
        dig(entry, "clusterUserDefinedNetworkSelector", "networkSelector")
        for entry in dicts_at(advertisement.spec, "networkSelectors")
    )
    return any(selector is not None and selects(selector, cudn.labels) for selector in selectors)
