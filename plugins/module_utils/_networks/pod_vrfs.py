"""day2net_pod_vrfs: a CNI chain that puts a pod's secondary interface in a VRF inside the pod."""

from __future__ import annotations

import json
from collections.abc import Iterator

from .._base.documents import Json
from .._base.findings import Finding, invalid
from .._objects.network import Network
from .._objects.resources import ADDITIONAL_NETWORK, ATTACHMENT, NAMESPACE, RESOURCE_ANNOTATION, SRIOV_POLICY, Resource
from .context import BuildContext
from .shared.policies import check_selector

CNI_VERSION = "0.3.1"  # the first with plugin chains
_KERNEL_TABLES = (253, 254, 255)
_USER_SPACE_PLUGINS = ("userspace", "vhostuser")
_USER_SPACE_DRIVERS = ("vfio-pci", "igb_uio", "uio_pci_generic")


def name_of(values: Json) -> str:
    return f"{values['namespace']}.{values['name']}"


def check(path: str, values: Json) -> Iterator[Finding]:
    cni = values["cni"]
    if not isinstance(cni.get("type"), str) or cni["type"] == "vrf" or "plugins" in cni:
        yield invalid(f"{path}.cni", "it must be the one plugin that makes the interface", "Give its type.")
    if str(cni.get("cniVersion", CNI_VERSION)) in ("0.1.0", "0.2.0", "0.3.0"):
        yield invalid(f"{path}.cni.cniVersion", "the vrf plugin needs a later one", f"Use {CNI_VERSION} or later.")
    if values["table"] in _KERNEL_TABLES:
        yield invalid(f"{path}.table", f"{values['table']} is one of the kernel's own", "Use another number.")
    drivers = [str(each) for each in (values["device_type"], cni.get("deviceType"), cni.get("driver")) if each]
    is_user_space = cni.get("type") in _USER_SPACE_PLUGINS or cni.get("dpdk") or set(drivers) & set(_USER_SPACE_DRIVERS)
    if is_user_space or values["device_type"] != "netdevice":
        yield Finding("not-a-netdevice", f"{path}: {values['name']} gives the pod no kernel interface to put in a VRF")
    if values["resource_name"] and values["managed_by"] == "network_operator":
        yield invalid(f"{path}.resource_name", "the network operator cannot set it", "Leave managed_by out.")


def chain(values: Json) -> str:
    first = {key: value for key, value in values["cni"].items() if key not in ("cniVersion", "name")}
    vrf = {"type": "vrf", "vrfname": values["vrf"], **({"table": values["table"]} if values["table"] else {})}
    version = str(values["cni"].get("cniVersion", CNI_VERSION))
    return json.dumps({"cniVersion": version, "name": values["name"], "plugins": [first, vrf]}, sort_keys=True)


def build(network: Network, path: str, values: Json, context: BuildContext) -> Iterator[Finding]:
    name, namespace = values["name"], values["namespace"]
    if namespace not in context.tenant_namespaces():
        network.resources.append(Resource(NAMESPACE, namespace))
    if values["managed_by"] == "network_operator":
        spec = {"namespace": namespace, "type": "Raw", "rawCNIConfig": chain(values)}
        network.resources.append(Resource(ADDITIONAL_NETWORK, name, spec, labels=network.labels))
        if context.cluster.operator is None:
            yield Finding("operator-missing", f"{path}: the cluster has no Network operator", "Leave managed_by out.")
    else:
        annotations = {RESOURCE_ANNOTATION: values["resource_name"]} if values["resource_name"] else {}
        spec = {"config": chain(values)}
        network.resources.append(Resource(ATTACHMENT, name, spec, namespace, network.labels, annotations))
    yield from _check_resource(path, values, context)
    yield from _check_master(network, path, values, context)


def _check_resource(path: str, values: Json, context: BuildContext) -> Iterator[Finding]:
    resource = str(values["resource_name"]).rpartition("/")[2]
    for policy in context.cluster.all(SRIOV_POLICY):
        if policy.spec.get("resourceName") == resource and policy.spec.get("deviceType", "netdevice") != "netdevice":
            yield Finding("not-a-netdevice", f"{path}: {policy.title} binds {resource} to {policy.spec['deviceType']}")


def _check_master(network: Network, path: str, values: Json, context: BuildContext) -> Iterator[Finding]:
    """A pod on a node without the master fails only when it starts."""
    cluster, cni, selector = context.cluster, values["cni"], values["node_selector"]
    master = cni.get("master") or (cni.get("device") if cni["type"] == "host-device" else None)
    if selector:
        yield from check_selector(f"{path}.node_selector", selector, cluster)
    if not master or cni.get("linkInContainer"):
        return
    nodes = [cluster.nodes[name] for name in cluster.matching(selector)]
    states = {node.name: node.state for node in nodes if node.state and (selector or not node.repels_pods)}
    lacking = [name for name, state in states.items() if not (state.find(master) or master in context.providers[name])]
    network.nodes = [name for name in states if name not in lacking]
    if not states:
        yield Finding("master-not-checked", f"{path}: no node reports its state, so {master} could not be looked for")
    # A pod that runs has taken a host device out of its node's sight.
    is_error = (selector or len(lacking) == len(states)) and not (
        cni["type"] == "host-device" and _exists(network, context)
    )
    code = "interface-missing" if is_error else "master-missing-on-some-nodes"
    yield from (Finding(code, f"{path}.cni: {master} is not on the node", node=name) for name in lacking)


def _exists(network: Network, context: BuildContext) -> bool:
    return context.cluster.stored(network.resources[-1]) is not None
