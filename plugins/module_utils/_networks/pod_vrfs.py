"""day2net_pod_vrfs: a CNI chain that puts a pod's secondary interface in a VRF inside the pod."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._base.documents import Json, dicts_at, unknown_keys, without_empty
from .._base.findings import Finding, invalid
from .._checks.attachments import check_attachments
from .._checks.bridge_uplinks import in_service
from .._objects.attachments import VRF_PLUGIN, attachment_key, config_of
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import (
    ADDITIONAL_NETWORK,
    ATTACHMENT,
    NAMESPACE,
    NETWORK_OPERATOR,
    RESOURCE_ANNOTATION,
    SRIOV_POLICY,
    Resource,
)
from .._plan.changes import Plan
from .._schema import specs
from .._schema import values as parsers
from .._schema.node_options import STATE
from .._schema.schema import Option
from .._schema.selectors import node_selector_option
from .base import NetworkKind
from .context import BuildContext
from .shared.policies import check_selector

if TYPE_CHECKING:
    from .export.source import Export

CNI_VERSION = "0.3.1"  # the first with plugin chains
_KERNEL_TABLES = (253, 254, 255)
_USER_SPACE_PLUGINS = ("userspace", "vhostuser")
_USER_SPACE_DRIVERS = ("vfio-pci", "igb_uio", "uio_pci_generic")

_KEYS = {
    "name": Option("str", "The attachment's name, by which pods ask for it.", required=True, parse=parsers.dns_name),
    "namespace": Option(
        "str", "The attachment's namespace, which is created if it is missing.", required=True, parse=parsers.dns_label
    ),
    "state": STATE,
    "vrf": Option("str", "The VRF's name inside the pod.", required=True, parse=parsers.interface_name),
    "table": Option("int", "The VRF's routing table. The default is the lowest free one.", bounds=(1, 2**32 - 1)),
    "cni": Option(
        "dict",
        "The configuration of the CNI plugin that creates the interface, in that plugin's own format.",
        required=True,
        parse=specs.spec,
        inner_absences=specs.CNI_ABSENCES,
        nic_keys=("master", "device"),
    ),
    "managed_by": Option(
        "str",
        "With network_operator, an additionalNetworks entry is written instead of the definition.",
        default="day2net",
        choices=("day2net", "network_operator"),
    ),
    "node_selector": node_selector_option("Selects the nodes that must all have the plugin's master interface."),
    "resource_name": Option("str", "The device plugin's resource, for SR-IOV."),
    "device_type": Option(
        "str", "The type of the device plugin's resource. Only netdevice can join a VRF.", default="netdevice"
    ),
}


@dataclass(frozen=True)
class PodVrf:
    name: str
    namespace: str
    vrf: str
    table: int | None
    cni: Json
    by_operator: bool  # the network operator makes the definition
    node_selector: Json | None
    resource_name: str | None
    device_type: str

    @property
    def cni_version(self) -> str:
        return str(self.cni.get("cniVersion", CNI_VERSION))

    @property
    def takes_device(self) -> bool:
        return self.cni.get("type") == "host-device"

    @property
    def master(self) -> str | None:
        """Return the node's interface that the plugin uses."""
        if self.cni.get("linkInContainer"):
            return None
        return self.cni.get("master") or (self.cni.get("device") if self.takes_device else None)


class PodVrfs(NetworkKind[PodVrf]):
    label = "pod-vrf"
    variable = "pod_vrfs"
    option = Option("dict", "Secondary networks that are in a VRF inside the pod.", many=True, options=_KEYS)
    needs = (NAMESPACE, ATTACHMENT)

    def name_of(self, values: Json) -> str:
        return f"{values['namespace']}.{values['name']}"

    def parse(self, values: Json) -> PodVrf:
        return PodVrf(
            name=values["name"],
            namespace=values["namespace"],
            vrf=values["vrf"],
            table=values["table"],
            cni=values["cni"],
            by_operator=values["managed_by"] == "network_operator",
            node_selector=values["node_selector"],
            resource_name=values["resource_name"],
            device_type=values["device_type"],
        )

    def validate(self, path: str, spec: PodVrf) -> Iterator[Finding]:
        yield from _check_plugin(path, spec)
        if spec.table in _KERNEL_TABLES:
            yield invalid(f"{path}.table", f"table {spec.table} is reserved by the kernel", "Use another table number.")
        if _is_user_space(spec):
            yield Finding("not-a-netdevice", f"{path}: {spec.name} gives the pod no kernel interface to put in a VRF")
        if spec.resource_name and spec.by_operator:
            yield invalid(f"{path}.resource_name", "the network operator cannot set this option", "Remove managed_by.")

    def build(self, network: Network, path: str, spec: PodVrf, context: BuildContext) -> Iterator[Finding]:
        cluster = context.cluster
        if spec.namespace not in context.tenant_namespaces():
            network.resources.append(Resource(NAMESPACE, spec.namespace))
        attachment = _attachment(network, spec)
        network.resources.append(attachment)
        if spec.by_operator and cluster.operator is None and NETWORK_OPERATOR not in cluster.unknown_kinds:
            yield Finding("operator-missing", f"{path}: the cluster has no Network operator", "Remove managed_by.")
        yield from _check_resource(path, spec, cluster)
        if spec.node_selector:
            network.node_selector = spec.node_selector
            yield from check_selector(f"{path}.node_selector", spec.node_selector, cluster)
        if spec.master:
            network.nodes = _nodes_with(spec.master, spec.node_selector, context)

    def preflight(self, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
        yield from check_attachments(plan, cluster)

    def export(self, export: Export) -> list[Json]:
        """Attachments whose CNI chain ends in the vrf plugin."""
        found = []
        for resource in (*export.candidates(ATTACHMENT), *export.candidates(ADDITIONAL_NETWORK)):
            plugins = dicts_at(config_of(resource), "plugins")
            if len(plugins) == 2 and plugins[1].get("type") == VRF_PLUGIN:
                export.express(resource)
                found.append(_exported(resource, *plugins))
        return found


POD_VRFS = PodVrfs()


def _check_plugin(path: str, spec: PodVrf) -> Iterator[Finding]:
    cni = spec.cni
    if not isinstance(cni.get("type"), str) or cni["type"] == VRF_PLUGIN or "plugins" in cni:
        yield invalid(
            f"{path}.cni",
            "this must be the single CNI plugin that creates the interface",
            "Set type to that plugin's name.",
        )
    if spec.cni_version in ("0.1.0", "0.2.0", "0.3.0"):
        yield invalid(
            f"{path}.cni.cniVersion", "the vrf plugin needs a later CNI version", f"Use {CNI_VERSION} or later."
        )


def _is_user_space(spec: PodVrf) -> bool:
    cni = spec.cni
    if spec.device_type != "netdevice" or cni.get("type") in _USER_SPACE_PLUGINS or cni.get("dpdk"):
        return True
    return any(cni.get(key) in _USER_SPACE_DRIVERS for key in ("deviceType", "driver"))


def _chain(spec: PodVrf) -> str:
    vrf: Json = {"type": VRF_PLUGIN, "vrfname": spec.vrf}
    if spec.table:
        vrf["table"] = spec.table
    plugins = [unknown_keys(spec.cni, ("cniVersion", "name")), vrf]
    return json.dumps({"cniVersion": spec.cni_version, "name": spec.name, "plugins": plugins}, sort_keys=True)


def _attachment(network: Network, spec: PodVrf) -> Resource:
    if spec.by_operator:
        entry = {"namespace": spec.namespace, "type": "Raw", "rawCNIConfig": _chain(spec)}
        return Resource(ADDITIONAL_NETWORK, spec.name, entry, labels=network.labels)
    annotations = {RESOURCE_ANNOTATION: spec.resource_name} if spec.resource_name else {}
    return Resource(ATTACHMENT, spec.name, {"config": _chain(spec)}, spec.namespace, network.labels, annotations)


def _check_resource(path: str, spec: PodVrf, cluster: Cluster) -> Iterator[Finding]:
    resource = str(spec.resource_name).rpartition("/")[2]
    for policy in cluster.all(SRIOV_POLICY):
        if policy.spec.get("resourceName") == resource and policy.spec.get("deviceType", "netdevice") != "netdevice":
            yield Finding("not-a-netdevice", f"{path}: {policy.title} binds {resource} to {policy.spec['deviceType']}")


def _nodes_with(master: str, selector: Json | None, context: BuildContext) -> list[str]:
    """Return the nodes that could run the pod, and that have the interface or get it in this run."""
    selected = [context.cluster.nodes[name] for name in context.cluster.matching(selector)]
    return [
        node.name
        for node in in_service(selected, selector)
        if node.state and (node.state.find(master) or master in context.providers[node.name])
    ]


def _exported(resource: Resource, interface_plugin: Json, vrf_plugin: Json) -> Json:
    version = config_of(resource).get("cniVersion")
    own_version = {} if version in (None, "", CNI_VERSION) else {"cniVersion": version}
    return without_empty(
        {
            "name": resource.name,
            "namespace": attachment_key(resource).split("/")[0],
            "vrf": vrf_plugin.get("vrfname"),
            "table": vrf_plugin.get("table") or None,
            "cni": {**own_version, **interface_plugin},
            "managed_by": "network_operator" if resource.kind == ADDITIONAL_NETWORK else None,
            "resource_name": resource.annotations.get(RESOURCE_ANNOTATION),
        }
    )
