"""Variables and a site for the tests of secondary networks."""

import json

from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import MODULES
from ansible_collections.day2net.cluster.plugins.module_utils._commands.rendering import render
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from hosts import bond, network, policy, vlan
from scenario import stated
from tables import Site

from lab import kube
from lab.nmstate_bridges import with_default_trunks

MISSING, NO_UPLINK = "secondary-bridge-missing", "secondary-no-uplink"
NOT_CARRIED, TOO_LARGE = "secondary-vlan-not-carried", "secondary-mtu-too-large"
RESOURCE = "k8s.v1.cni.cncf.io/resourceName"
WORKER = {"node-role.kubernetes.io/worker": ""}
FIRST = {kube.HOSTNAME: "wk-1"}
BOTH = ["wk-1", "wk-2"]
TAGGED = {"vlans": [vlan(name="bond1.200")]}


def dmz(**changes):
    return stated({"name": "dmz", "namespaces": ["vms"], "bridge": "br-dmz", "vlan": 200, **changes})


def prod(**changes):
    return stated({"name": "prod", "namespaces": ["vms"], "localnet": "datacenter", "vlan": 100, **changes})


def linux(mtu=9000, host=None, **changes):
    bridge = stated({"name": "br-dmz", "type": "linux", "ports": ["bond1"], **changes})
    return network("dmz", bonds=[bond(mtu=mtu)], bridges=[bridge], **(host or {}))


def ovs(mtu=9000, to="br-vm", host=None, **changes):
    bridge = {"name": "br-vm", "type": "ovs", "ports": ["bond2"], **changes}
    bonds = [bond(name="bond2", ports=["ens7", "ens8"], mtu=mtu)]
    mapping = {"ovn": {"bridge-mappings": [{"localnet": "datacenter", "bridge": to}]}}
    return network("trunk", bonds=bonds, bridges=[bridge], extra_state=mapping, **(host or {}))


def nm_bridge(*ports, **keys):
    return {"name": "br-dmz", "type": "linux-bridge", "state": "up", "bridge": {"port": list(ports)}, **keys}


def access(port, tag):
    return {"name": port, "vlan": {"mode": "access", "tag": tag}}


TRUNK = {"name": "ens5", "vlan": {"mode": "trunk", "trunk-tags": [{"id": 200}]}}


def on(hosts, *networks, **options):
    return {"host_networks": hosts, "secondary_networks": list(networks), **options}


def given(*interfaces, network=None):
    return {"nncps": [policy("links", *interfaces)], "secondary_networks": [network or dmz()]}


class Served(Site):
    """With the handler's default trunk, and as much of OVN-Kubernetes as it takes for a localnet to be ready."""

    def _apply_policy(self, policy):
        spec = {**policy["spec"], "desiredState": with_default_trunks(policy["spec"]["desiredState"])}
        super()._apply_policy({**policy, "spec": spec})

    def _answer(self, end):
        super()._answer(end)
        for cudn in self.objects.get(kube.CUDN, {}).values():
            cudn["status"] = {"conditions": [{"type": "NetworkCreated", "status": "True"}]}

    def config(self, name="dmz", namespace="vms"):
        return json.loads(self.objects[kube.NAD][namespace, name]["spec"]["config"])

    def localnet(self, name="prod"):
        return self.objects[kube.CUDN]["", name]["spec"]["network"]["localnet"]

    def exported(self):
        result = self.run("export")
        return result["variables"].get("secondary_networks"), [each["message"] for each in result["findings"]]


def rendered(variables, earlier=()):
    options = {**variables, "nodes": {"wk-1": WORKER}, "output_dir": "unused"}
    files, warnings = render(read_options(options, MODULES["render"]), earlier)
    return [manifest for file in files.values() for manifest in file], [warning.code for warning in warnings]
