"""Small clusters in memory, for the pure core."""

from dataclasses import replace

from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import MODULES
from ansible_collections.day2net.cluster.plugins.module_utils._commands.settings import request_of
from ansible_collections.day2net.cluster.plugins.module_utils._networks.compiler import check_input, compile_networks
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.state import read_current
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.undo import undo
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.undo_links import Edit
from ansible_collections.day2net.cluster.plugins.module_utils._objects.nodes import Node
from ansible_collections.day2net.cluster.plugins.module_utils._objects.resources import POLICY
from ansible_collections.day2net.cluster.plugins.module_utils._readiness.object_types.registry import empty_cluster
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options

UPLINK = {
    "interface": "ens5",
    "vlan": 110,
    "ipv4": {"subnet": "192.0.2.0/24", "pool": "192.0.2.1-192.0.2.200"},
    "peers": [{"address": "192.0.2.1", "asn": 64513}],
}


def tenant(uplink=None, **changes):
    base = {"name": "amber", "namespaces": ["amber-apps"], "subnets": ["10.10.0.0/16"], "asn": 64512}
    return {**base, "uplinks": [{**UPLINK, **(uplink or {})}], **changes}


def nic(name, **more):
    return {"name": name, "type": "ethernet", "state": "up", "mtu": 1500, **more}


def node(name, *interfaces, **labels):
    state = read_current({"interfaces": list(interfaces) or [nic("ens5"), nic("ens6")]})
    return Node(name, {"kubernetes.io/hostname": name, **labels}, state=state)


def removal_state(before, after, others, nodes):
    """The state that undoes what a policy drops, with no record of the original. None if there is nothing to undo."""
    state = undo(Edit(before, after, others, nodes, {})).state
    return None if state == after else state


def cluster_of(*nodes):
    made = [node(each) if isinstance(each, str) else each for each in nodes]
    return replace(empty_cluster(), nodes={each.name: each for each in made}, frr_namespace="frr-k8s-system")


def read(**given):
    return read_options(given, MODULES["network"])


def input_findings(**given):
    try:
        return list(check_input(request_of(read(**given))))
    except RunError as error:
        return list(error.findings)


def compiled(cluster, **given):
    return compile_networks(request_of(read(**given)), cluster)


def store(cluster, networks):
    for network in networks:
        for resource in network.resources:
            cluster.objects[resource.kind][resource.key] = resource


def addresses(networks):
    return {
        policy.node: [
            each["ip"] for link in policy.spec["desiredState"]["interfaces"] for each in link["ipv4"]["address"]
        ]
        for network in networks
        for policy in network.of_kind(POLICY)
    }
