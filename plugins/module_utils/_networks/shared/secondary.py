"""A secondary network's objects: a localnet CUDN, or a definition for the bridge plugin in each namespace."""

from __future__ import annotations

import json
from dataclasses import dataclass

from ..._base.addresses import parsed_subnet
from ..._base.documents import Json, dig, without_empty
from ..._objects.anchors import Anchor, Hold, localnet_of
from ..._objects.attachments import config_of
from ..._objects.cluster import Cluster
from ..._objects.cudns import topology_block
from ..._objects.network import Network
from ..._objects.nodes import BRIDGE_RESOURCE_PREFIX
from ..._objects.resources import ATTACHMENT, CUDN, NAMESPACE_NAME_LABEL, RESOURCE_ANNOTATION, Resource
from ..._objects.secondary import Placement, localnet_default_mtu, read_secondary

CNI_VERSION = "0.3.1"
# A VM keeps its address through a restart or a migration only with this.
PERSISTENT_IPAM = {"mode": "Enabled", "lifecycle": "Persistent"}


@dataclass(frozen=True)
class SecondaryNetwork:
    name: str
    namespaces: tuple[str, ...]
    localnet: str | None
    bridge: str | None
    vlan: int | None
    mtu: int | None
    subnets: tuple[str, ...]
    exclude_subnets: tuple[str, ...]
    node_selector: dict[str, str]
    bridge_marker: bool | None
    mac_spoof_check: bool | None

    @classmethod
    def parse(cls, values: Json) -> SecondaryNetwork:
        return cls(
            name=values["name"],
            namespaces=tuple(sorted(set(values["namespaces"] or ()))),
            localnet=values["localnet"],
            bridge=values["bridge"],
            vlan=values["vlan"],
            mtu=values["mtu"],
            subnets=tuple(dict.fromkeys(values["subnets"] or ())),
            exclude_subnets=tuple(dict.fromkeys(values["exclude_subnets"] or ())),
            node_selector=values["node_selector"] or {},
            bridge_marker=values["bridge_marker"],
            mac_spoof_check=values["mac_spoof_check"],
        )

    @property
    def anchor(self) -> Anchor:
        if self.localnet:
            return Anchor(Hold.LOCALNET, self.localnet, self.vlan)
        return Anchor(Hold.VETH, str(self.bridge), self.vlan)

    @property
    def placement(self) -> Placement:
        return Placement(self.node_selector, bool(self.bridge) and self.bridge_marker is not False)


def localnet_cudn(network: Network, spec: SecondaryNetwork, mtu: int, cluster: Cluster) -> Resource:
    block = without_empty(
        {
            "role": "Secondary",
            "physicalNetworkName": spec.localnet,
            "vlan": {"mode": "Access", "access": {"id": spec.vlan}} if spec.vlan else None,
            "mtu": mtu,
            "ipam": dict(PERSISTENT_IPAM) if spec.subnets else {"mode": "Disabled"},
            "subnets": list(spec.subnets),
            "excludeSubnets": list(spec.exclude_subnets),
        }
    )
    stored = cluster.objects[CUDN].get(network.name)
    if stored and localnet_of(stored):
        _keep_as_made(block, topology_block(stored.spec["network"]), localnet_default_mtu(cluster))
    by_name = {"key": NAMESPACE_NAME_LABEL, "operator": "In", "values": list(spec.namespaces)}
    cudn = {
        "namespaceSelector": {"matchExpressions": [by_name]},
        "network": {"topology": "Localnet", "localnet": block},
    }
    return Resource(CUDN, network.name, cudn, labels=network.labels, annotations=spec.placement.annotation())


def _keep_as_made(block: Json, stored: Json, default_mtu: int) -> None:
    """Keep the stored form of an immutable spec: the fields that variables cannot express, their order, and the
    spelling of defaults.
    """
    for key in ("subnets", "excludeSubnets"):
        if key in block and set(block[key]) == set(map(canonical_cidr, stored.get(key) or ())):
            block[key] = stored[key]
    if "subnets" in block and "subnets" in stored:
        del block["ipam"]
        block.update(without_empty({"ipam": dig(stored, "ipam")}))
    if "mtu" not in stored and block["mtu"] == default_mtu:
        del block["mtu"]


def canonical_cidr(text: str) -> str:
    return str(parsed_subnet(text) or text)


def bridge_definitions(network: Network, spec: SecondaryNetwork, mtu: int, cluster: Cluster) -> list[Resource]:
    config = without_empty(
        {
            "cniVersion": CNI_VERSION,
            "name": spec.name,
            "type": "bridge",
            "bridge": spec.bridge,
            "vlan": spec.vlan,
            "mtu": mtu,
            "macspoofchk": spec.mac_spoof_check or None,
            # Before version 1.8 the plugin would also give a tagged port the untagged traffic.
            "preserveDefaultVlan": False,
        }
    )
    annotations = spec.placement.annotation()
    if spec.placement.bridge_marker:
        annotations[RESOURCE_ANNOTATION] = f"{BRIDGE_RESOURCE_PREFIX}{spec.bridge}"
    definitions = []
    for namespace in spec.namespaces:
        kept = _own_spelling(cluster.objects[ATTACHMENT].get(f"{namespace}/{spec.name}"), cluster)
        text = json.dumps({**config, "ipam": {}, **kept}, sort_keys=True)
        definitions.append(Resource(ATTACHMENT, spec.name, {"config": text}, namespace, network.labels, annotations))
    return definitions


def _own_spelling(stored: Resource | None, cluster: Cluster) -> Json:
    """Return what an adopted definition keeps because variables cannot express it, such as the plugin's older name
    cnv-bridge.
    """
    config = config_of(stored) if stored and read_secondary(stored, cluster) else {}
    if "plugins" in config:
        return {}
    return {key: config[key] for key in ("cniVersion", "name", "type") if config.get(key)}
