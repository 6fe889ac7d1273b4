"""Localnets, plain overlays and attachments, as day2net_secondary_networks."""

from __future__ import annotations

from ..._base.documents import Json, unknown_keys, without_empty
from ..._checks.workload_graph import WorkloadGraph
from ..._objects.anchors import Anchor, Hold
from ..._objects.cudns import advertises, network_spec_of
from ..._objects.network import identity_of, label_value
from ..._objects.resources import ADVERTISEMENT, ATTACHMENT, CUDN, UDN, Resource, our_keys
from ..._objects.secondary import Placement, is_placed
from ..secondary.keys import AS_UDN, DESCRIPTION_ANNOTATION
from ..secondary.udns import udn_values
from ..shared.namespaces import namespace_values
from .cni import attachment_values, parsed
from .source import Export


def export_secondary_networks(export: Export) -> list[Json]:
    found: dict[str, Json] = {}
    namespaced = [*export.candidates(UDN), *export.candidates(ATTACHMENT)]
    # Ours come first, so that they keep their names.
    for resource in (*export.candidates(CUDN), *sorted(namespaced, key=lambda resource: not is_placed(resource))):
        values = None if export.is_expressed(resource) else _values(resource, export)
        if values and parsed(values) and _add(found, values, resource, export):
            export.express(resource)
    return [found[name] for name in sorted(found)]


def _values(resource: Resource, export: Export) -> Json | None:
    cluster, placement = export.cluster, Placement.read(resource)
    if resource.kind == ATTACHMENT:
        own = attachment_values(resource, cluster.pod_mtu)
    else:
        own = udn_values(network_spec_of(resource), cluster)
    if not own:
        return None
    namespaces = _namespaces(resource, placement, export)
    own = unknown_keys(own, ("namespaces",))
    values = {"name": resource.name, **namespaces, **own, "node_selector": placement.node_selector}
    if resource.kind == UDN:
        values["form"] = AS_UDN
    is_node_local = placement.node_local if is_placed(resource) else _stays_on_its_node(own, export)
    if is_node_local:
        states_its_resource = "bridge_marker" in own or "resource_name" in own
        values.update(node_local=True, bridge_marker=None if states_its_resource else True)
    values["description"] = resource.annotations.get(DESCRIPTION_ANNOTATION)
    values["labels"] = _labels(resource, placement, export)
    return without_empty(values)


def _namespaces(resource: Resource, placement: Placement, export: Export) -> Json:
    if resource.kind == CUDN:
        return namespace_values(resource, export.cluster)
    if placement.namespace_selector:
        return {"namespace_selector": placement.namespace_selector}
    return {"namespaces": [resource.namespace]}


def _stays_on_its_node(values: Json, export: Export) -> bool:
    """Return whether this is an untagged bridge network whose bridge has an uplink on no node."""
    if not values.get("bridge") or values.get("vlan") or values.get("trunk"):
        return False
    graphs = [WorkloadGraph(node, node.state) for node in export.cluster.nodes.values() if node.state]
    return bool(graphs) and not any(graph.serves(Anchor(Hold.VETH, values["bridge"])) for graph in graphs)


def _labels(resource: Resource, placement: Placement, export: Export) -> dict[str, str]:
    """Return the labels that the variables gave, or all of a CUDN that an advertisement selects by them."""
    labels = unknown_keys(resource.labels, our_keys(resource.labels))
    advertisements = export.cluster.all(ADVERTISEMENT) if resource.kind == CUDN else []
    if any(advertises(advertisement, resource) for advertisement in advertisements):
        return labels
    return {key: value for key, value in labels.items() if key in placement.metadata}


def _add(found: dict[str, Json], values: Json, resource: Resource, export: Export) -> bool:
    """Add the object to an entry that has its settings, or as an entry under a free name. Return whether it fits."""
    if resource.kind == CUDN:
        found[resource.name] = values
        return True
    for entry in _entries(values, resource):
        if entry["name"] in export.cluster.objects[CUDN] or not parsed(entry):
            continue
        present = found.setdefault(entry["name"], entry)
        if unknown_keys(present, ("namespaces",)) == unknown_keys(entry, ("namespaces",)):
            if "namespaces" in present:
                present["namespaces"] = sorted({*present["namespaces"], resource.namespace})
            return True
    return False


def _entries(values: Json, resource: Resource) -> list[Json]:
    """Return the entry under each name that it may have, the best first."""
    own_name = identity_of(resource)[2]
    is_renamed = is_placed(resource) and own_name != label_value(resource.name)
    names = (own_name if is_renamed else resource.name, f"{resource.namespace}-{resource.name}")
    return [
        values if name == resource.name else {**values, "name": name, "object_name": resource.name} for name in names
    ]
