"""Variables and scenarios that the tests of EVPN, pod VRFs and prepare share."""

import yaml
from playbook import CHECKOUT
from scenario import Scenario, stated

from lab import kube, vteps

NODES = ["cp-1", "wk-1"]
LEAF = {"address": "203.0.113.1", "asn": 4200000001}
VTEP_POOL = {"subnet": "198.51.100.0/24", "pool": "198.51.100.10-198.51.100.200"}
UPLINK = {
    "interface": "ens6",
    "ipv4": {"subnet": "203.0.113.0/24", "pool": "203.0.113.10-203.0.113.200"},
    "peers": [LEAF],
}
GATEWAY_MAC = "0a:58:0a:1e:00:01"
MACVLAN = {"type": "macvlan", "master": "ens6", "ipam": {"type": "static"}}
NETWORKS = "k8s.v1.cni.cncf.io/networks"


def jade(**changes):
    network = {"name": "jade", "namespaces": ["jade-vms"], "subnets": ["10.30.0.0/24"]}
    return stated({**network, "l2_vni": 10300, "l3_vni": 50300, **changes})


def onyx(**changes):
    network = {"name": "onyx", "namespaces": ["onyx-vms"], "subnets": ["10.31.0.0/24"]}
    return stated({**network, "l2_vni": 10301, "l3_vni": 50301, **changes})


def evpn(*networks, **changes):
    underlay = {"asn": 64512, "fabric_asn": LEAF["asn"], "vtep": {"name": "fabric", "ipv4": VTEP_POOL}}
    return stated({**underlay, "uplinks": [UPLINK], "networks": list(networks) or [jade()], **changes})


def red(**changes):
    return stated({"name": "signalling", "namespace": "cnf-a", "vrf": "red", "table": 101, "cni": MACVLAN, **changes})


def blue(**changes):
    return red(**{"name": "media", "vrf": "blue", "table": 102, **changes})


def sriov(device_type):
    return red(cni={"type": "sriov"}, resource_name="openshift.io/fast", device_type=device_type)


def example(name):
    """A shipped example, as the module's options."""
    variables = yaml.safe_load((CHECKOUT / "examples" / name).read_text())
    return {key.removeprefix("day2net_"): value for key, value in variables.items()}


def underlay_by_hand(lab, nodes=NODES, mode="Unmanaged"):
    """Someone else's VTEP `theirs`, and a peering over the node network with the label fabric=theirs."""
    for number, node in enumerate(nodes, 1):
        ipv4 = {"enabled": True, "address": [{"ip": f"198.18.0.{number}", "prefix-length": 32}]}
        lab.edit(node, {"interfaces": [{"name": "theirs0", "type": "dummy", "state": "up", "ipv4": ipv4}]})
    lab.client.apply(kube.VTEP, kube.VTEP.new("theirs", spec={"cidrs": ["198.18.0.0/24"], "mode": mode}))
    router = {"asn": 64512, "neighbors": [{"address": "10.250.0.1", "asn": 64513, "disableMP": True}]}
    metadata, spec = {"labels": {"fabric": "theirs"}}, {"bgp": {"routers": [router]}}
    lab.client.apply(kube.FRR_CONFIG, kube.FRR_CONFIG.new("theirs", "openshift-frr-k8s", metadata, spec=spec))
    lab.settle()


def on_their_underlay(*networks):
    return evpn(*networks, asn=None, uplinks=None, vtep={"name": "theirs"}, peering_labels={"fabric": "theirs"})


class Tenants(Scenario):
    """A scenario that is given only the variables that a test names."""

    def run(self, **options):
        return super().run(**{"vrf_lite": None, **options})

    def vtep_addresses(self, name="fabric"):
        self.lab.settle()
        nodes = self.lab.client.items(kube.NODE)
        return {kube.name_of(node): next(iter(vteps.addresses_of(node, name)), None) for node in nodes}

    def assert_joined(self, nodes=NODES, network="jade", peer=LEAF["address"]):
        """OVN has accepted the transport, and each node sends its VTEP address over a session that is up."""
        cudn = self.lab.client.get(kube.CUDN, network)
        conditions = {entry["type"]: entry["status"] for entry in cudn["status"]["conditions"]}
        assert (conditions["NetworkCreated"], conditions["TransportAccepted"]) == ("True", "True")
        assert {self.lab.sessions(node).get(("", peer)) for node in nodes} == {"Established"}
        addresses = self.vtep_addresses(cudn["spec"]["network"]["evpn"]["vtep"])
        assert len(set(addresses.values()) - {None}) == len(nodes)
        for node in nodes:
            assert f"{addresses[node]}/32" in self.lab.frr.routers[node][""].neighbors[peer].advertised, node

    def assert_bare(self):
        """No object of the collection's is left, and each node has only what it was born with."""
        self.lab.settle()
        self.assert_nothing_left()
        assert self.names(kube.VTEP) + self.names(kube.NAD) == []
        for node in self.lab.world.sims:
            links = self.lab.interfaces(node)
            assert [name for name, link in links.items() if link["type"] in ("dummy", "vlan", "bond", "vrf")] == []
            assert [name for name in links if name.startswith("ens") and self.lab.addresses(node, name)] == []
