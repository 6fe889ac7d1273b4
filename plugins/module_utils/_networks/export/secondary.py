"""Localnet CUDNs and definitions for the bridge plugin, as day2net_secondary_networks."""

from __future__ import annotations

from ..._base.documents import Json, dicts_at, dig, unknown_keys, without_empty
from ..._checks.workload_graph import WorkloadGraph
from ..._objects.attachments import config_of
from ..._objects.cudns import namespaces_of, topology_block
from ..._objects.network import identity_of
from ..._objects.nodes import BRIDGE_RESOURCE_PREFIX
from ..._objects.resources import ATTACHMENT, CUDN, RESOURCE_ANNOTATION, Resource
from ..._objects.secondary import Secondary, is_placed, read_secondary
from ..shared.secondary import canonical_cidr
from .source import Export

_BRIDGE_KEYS = ("cniVersion", "name", "type", "bridge", "vlan", "mtu", "macspoofchk")


def export_secondary_networks(export: Export) -> list[Json]:
    found: dict[str, Json] = {}
    for cudn in export.candidates(CUDN):
        if (network := read_secondary(cudn, export.cluster)) and (namespaces := _namespaces(cudn, export)):
            found[cudn.name] = _localnet(cudn, network, namespaces, export)
    # Ours come first, since a name can be exported only once.
    for definition in sorted(export.candidates(ATTACHMENT), key=lambda attachment: not is_placed(attachment)):
        network = read_secondary(definition, export.cluster)
        is_wanted = network and (is_placed(definition) or _leaves_a_node(network, export))
        if network and is_wanted and (values := _bridge(definition, network)):
            _join(found.setdefault(definition.name, values), values, definition, export)
    return [found[name] for name in sorted(found)]


def _leaves_a_node(network: Secondary, export: Export) -> bool:
    """Return whether the bridge has an uplink on some node.

    Without one it is meant to be local, and is not a VLAN of the site.
    """
    graphs = (WorkloadGraph(node, node.state) for node in export.cluster.nodes.values() if node.state)
    return any(graph.serves(network.anchor._replace(vlan=None)) for graph in graphs)


def _namespaces(cudn: Resource, export: Export) -> list[str]:
    if is_placed(cudn):
        listed = dicts_at(cudn.spec, "namespaceSelector", "matchExpressions")
        return [name for expression in listed for name in expression.get("values") or ()]
    return sorted(namespace.name for namespace in namespaces_of(cudn, export.cluster))


def _localnet(cudn: Resource, network: Secondary, namespaces: list[str], export: Export) -> Json:
    block = topology_block(cudn.spec["network"])
    export.express(cudn)
    if not identity_of(cudn)[0]:
        export.note(cudn, "its namespaceSelector, which is replaced by a list of the namespaces that it selects now")
    if block.get("subnets") and dig(block, "ipam", "lifecycle") != "Persistent":
        export.note(cudn, "ipam, which stays as it is when the network is adopted")
    return without_empty(
        {
            "name": cudn.name,
            "namespaces": namespaces,
            "localnet": network.anchor.name,
            "vlan": network.anchor.vlan,
            "mtu": network.mtu,
            "subnets": list(map(canonical_cidr, block.get("subnets") or ())),
            "exclude_subnets": list(map(canonical_cidr, block.get("excludeSubnets") or ())),
            "node_selector": network.placement.node_selector,
        }
    )


def _bridge(definition: Resource, network: Secondary) -> Json | None:
    """Return a bridge network's values, or None if the variables cannot express it: a chain, IPAM, a trunk or another
    resource.
    """
    config, resource = config_of(definition), definition.annotations.get(RESOURCE_ANNOTATION)
    if resource not in (None, f"{BRIDGE_RESOURCE_PREFIX}{network.anchor.name}"):
        return None
    if any(unknown_keys(config, _BRIDGE_KEYS).values()):
        return None
    return without_empty(
        {
            "name": definition.name,
            "namespaces": [definition.namespace],
            "bridge": network.anchor.name,
            "vlan": network.anchor.vlan or None,
            "mtu": network.mtu,
            "node_selector": network.placement.node_selector,
            "bridge_marker": None if resource else False,
            "mac_spoof_check": True if config.get("macspoofchk") else None,
        }
    )


def _join(entry: Json, values: Json, definition: Resource, export: Export) -> None:
    """Add the definition to the entry.

    A definition with the same name and other settings is skipped, and listed as not exported.
    """
    if unknown_keys(entry, ("namespaces",)) != unknown_keys(values, ("namespaces",)):
        return
    entry["namespaces"] = sorted({*entry["namespaces"], definition.namespace})
    export.express(definition)
    if values.get("vlan") and "preserveDefaultVlan" not in config_of(definition):
        export.note(definition, "its plugin's default for preserveDefaultVlan, which an adoption sets to false")
