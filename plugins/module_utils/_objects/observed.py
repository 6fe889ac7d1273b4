"""A network as its object shows it, whoever made it and in whatever form."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .._base.documents import Json, dig, number
from .._base.names import NAME_LIMIT
from . import cni
from .anchors import Anchor, Attachment, Hold
from .attachments import attachment_key, config_of
from .cluster import Cluster
from .cudns import is_primary, topology_block
from .network import Identity, identity_of
from .nodes import BRIDGE_RESOURCE_PREFIX
from .resources import ADDITIONAL_NETWORK, ATTACHMENT, CUDN, NAMESPACE, RESOURCE_ANNOTATION, UDN, Resource, selects
from .secondary import Placement, is_placed, localnet_default_mtu

# An operator generates a definition from each of the others.
NETWORK_KINDS = (CUDN, UDN, ADDITIONAL_NETWORK, ATTACHMENT)

NETWORK_ID_ANNOTATION = "k8s.ovn.org/network-id"


@dataclass(frozen=True, eq=False)
class ObservedNetwork:
    resource: Resource  # a CUDN, a UDN, a definition or an additionalNetworks entry
    namespaces: tuple[str, ...]
    type: str  # the CNI plugin's name, or OVN-Kubernetes' topology; empty if the configuration cannot be read
    config: Json  # that plugin's configuration, or the topology's block
    is_primary: bool
    anchors: tuple[Anchor, ...]  # only the bond plugin and some chains have more than one
    mtu: int | None  # None if it follows the link, or is not known
    placement: Placement

    @property
    def name(self) -> str:
        return self.resource.name

    @property
    def path(self) -> str:
        return self.resource.path

    @property
    def title(self) -> str:
        """Return the name with its namespace. A CUDN and a secondary network of the variables go by name alone."""
        if self.resource.kind == CUDN or is_placed(self.resource):
            return self.name
        return f"{self.namespaces[0]}/{self.name}"

    @property
    def identity(self) -> Identity:
        """Return its owner, kind and name. All are empty for a network that the collection did not make."""
        return identity_of(self.resource)

    @property
    def is_ours(self) -> bool:
        return bool(self.identity[0])

    @property
    def anchor(self) -> Anchor | None:
        return self.anchors[0] if self.anchors else None

    @property
    def is_udn(self) -> bool:
        """Return whether it is a CUDN or a UDN, whose settings cannot be edited."""
        return self.resource.kind in (CUDN, UDN)

    @property
    def is_localnet(self) -> bool:
        return self.type == cni.LOCALNET

    @property
    def is_overlay(self) -> bool:
        return self.type in (cni.LAYER2, cni.LAYER3)

    @property
    def device_pool(self) -> str:
        """Return the device plugin's resource, such as virtual functions, of a network that names no link."""
        return "" if self.anchors else self.resource.annotations.get(RESOURCE_ANNOTATION, "").rpartition("/")[2]

    @property
    def needs_bridge_marker(self) -> bool:
        """Return whether its VMs go only to nodes that offer the bridge as a resource."""
        return self.resource.annotations.get(RESOURCE_ANNOTATION, "").startswith(BRIDGE_RESOURCE_PREFIX)

    @property
    def attachments(self) -> list[Attachment]:
        anchors: tuple[Anchor | None, ...] = self.anchors or (None,)
        keys = [f"{namespace}/{self.name}" for namespace in self.namespaces]
        return [Attachment(key, anchor, self.is_primary) for key in keys for anchor in anchors]


def stored_networks(cluster: Cluster) -> list[ObservedNetwork]:
    """Return every network once. An object stands for the definitions that are generated from it."""
    sources = [resource for kind in NETWORK_KINDS if kind != ATTACHMENT for resource in cluster.all(kind)]
    networks = [observe(resource, cluster) for resource in sources]
    generated = {attachment.key for network in networks for attachment in network.attachments}
    definitions = [definition for definition in cluster.all(ATTACHMENT) if definition.key not in generated]
    return networks + [observe(definition, cluster) for definition in definitions]


def observe(resource: Resource, cluster: Cluster, namespaces: Iterable[Resource] | None = None) -> ObservedNetwork:
    """Read an object of one of the `NETWORK_KINDS`. A CUDN selects among `namespaces`, by default the stored ones."""
    if resource.kind == UDN:
        return _read_udn(resource, resource.spec, (resource.namespace,), cluster)
    if resource.kind != CUDN:
        return read_definition(resource, cluster.pod_mtu)
    selector = resource.spec.get("namespaceSelector")
    candidates = cluster.all(NAMESPACE) if namespaces is None else namespaces
    selected = tuple(namespace.name for namespace in candidates if selects(selector, namespace.labels))
    return _read_udn(resource, resource.spec.get("network"), selected, cluster)


def read_definition(definition: Resource, pod_mtu: int | None = None) -> ObservedNetwork:
    """Also reads an additionalNetworks entry."""
    config = _simple_macvlan(definition) or config_of(definition)
    plugins = cni.plugins_of(config)
    plugin = cni.interface_plugin(plugins)
    primary = plugin.get("role") == "primary"
    anchors = [anchor for each in plugins for anchor in cni.anchors_of(each, config.get("name"))]
    return ObservedNetwork(
        resource=definition,
        namespaces=(attachment_key(definition).partition("/")[0],),
        type=cni.type_of(plugin),
        config=plugin,
        is_primary=primary,
        anchors=(Anchor(Hold.VRF, generated_vrf(definition)),) if primary else tuple(anchors),
        mtu=cni.mtu_of(plugins, pod_mtu),
        placement=Placement.read(definition),
    )


def _simple_macvlan(entry: Resource) -> Json | None:
    """Return the configuration that the network operator makes of its one form that is not raw."""
    if entry.spec.get("type") != "SimpleMacvlan":
        return None
    return {**(entry.spec.get("simpleMacvlanConfig") or {}), "type": "macvlan"}


def _read_udn(resource: Resource, spec: object, namespaces: tuple[str, ...], cluster: Cluster) -> ObservedNetwork:
    topology, block = str(dig(spec, "topology") or "").lower(), topology_block(spec)
    default_mtu = localnet_default_mtu(cluster) if topology == cni.LOCALNET else cluster.pod_mtu
    anchor = _udn_anchor(resource, spec, namespaces, cluster)
    return ObservedNetwork(
        resource=resource,
        namespaces=namespaces,
        type=topology,
        config=block,
        is_primary=is_primary(spec),
        anchors=(anchor,) if anchor else (),
        mtu=number(block.get("mtu")) or default_mtu,
        placement=Placement.read(resource),
    )


def _udn_anchor(resource: Resource, spec: object, namespaces: tuple[str, ...], cluster: Cluster) -> Anchor | None:
    block = topology_block(spec)
    if localnet := block.get("physicalNetworkName"):
        return Anchor(Hold.LOCALNET, str(localnet), number(dig(block, "vlan", "access", "id")))
    if vtep := dig(spec, "evpn", "vtep"):
        return Anchor(Hold.VTEP, str(vtep))
    if not is_primary(spec):
        return None
    if resource.kind == CUDN and len(resource.name) <= NAME_LIMIT:
        return Anchor(Hold.VRF, resource.name)
    definitions = (cluster.objects[ATTACHMENT].get(f"{namespace}/{resource.name}") for namespace in namespaces)
    return Anchor(Hold.VRF, generated_vrf(next(filter(None, definitions), resource)))


def generated_vrf(definition: Resource) -> str:
    return f"mp{definition.annotations.get(NETWORK_ID_ANNOTATION)}-udn-vrf"
