"""Building blocks of NodeNetworkConfigurationPolicies."""

from __future__ import annotations

from collections.abc import Iterator

from .._model.cluster import Cluster
from .._model.netstate import NAME_LIMIT
from .._model.network import Network, digest, object_name
from .._model.nodes import Node
from .._model.resources import HOSTNAME_LABEL, NODE_ANNOTATION, POLICY, Json, Resource
from .._report.findings import Finding

# A handler that starts takes its policies by name, so the rank leads the name.
UPLINK_RANK = 70


def vlan_name(parent: str, vlan_id: int) -> str:
    name = f"{parent}.{vlan_id}"
    if len(name) <= NAME_LIMIT:
        return name
    # Stored on nodes: this formula can never change.
    suffix = f"{digest(parent, length=5)}.{vlan_id}"
    return parent[: NAME_LIMIT - len(suffix)] + suffix


def vlan_entry(name: str, parent: str, vlan_id: int) -> Json:
    return {"name": name, "type": "vlan", "state": "up", "vlan": {"base-iface": parent, "id": vlan_id}}


def route_entry(route: Json, interface: str) -> Json:
    """No table is named, so that a route on a VRF port follows the VRF."""
    optional = {"next-hop-address": route["via"], "metric": route["metric"]}
    return {
        "destination": route["to"],
        "next-hop-interface": interface,
        **{key: value for key, value in optional.items() if value is not None},
    }


def desired_state(interfaces: list[Json], routes: list[Json]) -> Json:
    return {"interfaces": interfaces, **({"routes": {"config": routes}} if routes else {})}


def node_policy(network: Network, rank: int, node: Node, state: Json) -> Resource:
    return Resource(
        POLICY,
        object_name("day2net", str(rank), network.name, node.name, unique_to=(network.kind, network.name, node.name)),
        {"nodeSelector": {HOSTNAME_LABEL: node.hostname}, "desiredState": state},
        labels=network.labels,
        annotations={NODE_ANNOTATION: node.name},
    )


def check_selector(path: str, selector: dict[str, str] | None, cluster: Cluster) -> Iterator[Finding]:
    if not cluster.matching(selector):
        labels = ", ".join(f"{key}={value}" for key, value in (selector or {}).items())
        yield Finding("selector-matches-nothing", f"{path}: no node has the labels {labels}")
