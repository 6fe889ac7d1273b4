"""What is done with 2.0.0. capture.py runs this, with that release's collection and test helpers."""

import sys
from pathlib import Path

from driver import Driver
from whole_objects import CORE, advertisement, blue, layer2, nad, udn

from golden import product
from golden import variables as v
from lab import kube
from lab.egress_ips import ASSIGNABLE
from lab.facade import Lab
from lab.metallb import MetalLb
from lab.metallb_model import ADDRESS_POOL
from lab.ovn import PRIMARY_LABEL

from .history import apply, by_its_name, is_ours, node, save
from .history_2 import gates, host_network, kept, run_until_killed
from .trees import read_tree

# In the order in which a restore needs them.
_KINDS = (kube.NAMESPACE, kube.LEASE, kube.SECRET, kube.CUDN, kube.UDN, kube.NNCP, kube.NAD)
_KINDS += (ADDRESS_POOL, kube.FRR_CONFIG, kube.RA, kube.EGRESS_IP)
_LABELS = {name: {"rack": rack, ASSIGNABLE: ""} for name, rack in (("wk-1", "a"), ("wk-2", "b"), ("wk-3", "b"))}
_RACKS = {"matchLabels": v.WORKER, "matchExpressions": [{"key": "rack", "operator": "In", "values": ["a", "b"]}]}
_NAMESPACES = {"vms-a": {"env": "prod"}, "apps": {}, "blue-apps": {PRIMARY_LABEL: ""}}
_VIP = {"node": "wk-1", "interface": "storage.200", "address": "10.200.0.250/32"}

_AMBER = v.changed(
    v.AMBER,
    communities=["64512:100"],
    load_balancer={"pool": ["203.0.113.0/28"]},
    uplinks=[{**v.AMBER["uplinks"][0], "peers": [{**v.PEER, "switch": "leaf-1"}]}],
)
_ROUTED = {
    "asn": 64512,
    "uplinks": [{"peers": [{"address": "10.250.0.1", "asn": 64513}]}],
    "networks": [
        {"name": "jade", "namespaces": ["jade-apps"], "subnets": ["10.30.0.0/16"], "egress_ips": ["10.250.0.200"]}
    ],
}
_SECONDARY = [
    {"name": "prod-100", "namespace_selector": {"env": "prod"}, "bridge": "br-vm", "vlan": 100, "description": "VMs"},
    {"name": "prod-101", "namespaces": ["vms-a"], "localnet": "datacenter", "vlan": 101},
    {"name": "nfs", "namespaces": ["apps"], "macvlan": "bond1.400", "subnets": ["10.41.0.0/24"]},
    {"name": "replica", "namespaces": ["apps"], "overlay": "Layer2", "subnets": ["10.43.0.0/24"], "form": "udn"},
]


def site(mtu=9000, **teal):
    """The owner `default`, with a policy for each network and node."""
    shared = {"node_selector": _RACKS, "shared": True, "interface": "data", "vlan": 120, "asn": 64600}
    uplink = {**shared, "peers": [{"unnumbered": True, "asn": 64513}], **teal}
    return {
        "nics": [{"nics": {"data": "ens5", "vms": "ens6"}}],
        "switches": [{"name": "leaf-1", "platform": "eos"}],
        "host_networks": [
            host_network("trunk", bonds=[v.BOND], vlans=[{"parent": "bond1", "id": 400}]),
            host_network("storage", vlans=[{**v.NFS, "mtu": mtu}]),
            host_network(
                "vm-trunk",
                node_selector=_RACKS,
                bridges=[{"name": "br-vm", "type": "linux", "ports": ["vms"], "vlans": [100]}],
                bridge_mappings=[{"localnet": "datacenter", "bridge": "br-ex"}],
            ),
        ],
        "vrf_lite": [
            _AMBER,
            {"name": "teal", "namespaces": ["teal-apps"], "subnets": ["10.20.0.0/16"], "uplinks": [uplink]},
        ],
        "routed": _ROUTED,
        "secondary_networks": [{"node_selector": v.WORKER, **network} for network in _SECONDARY[:3]] + _SECONDARY[3:],
    }


def team_b(prefix="10.210.0"):
    """An owner with bundles, and with whole objects."""
    link = {"parent": "ens5", "id": 210, "ipv4": v.pool(prefix)}
    uplink = {**v.UPLINK, "interface": "ens5", "vlan": 130, "ipv4": v.pool("10.113.0")}
    uplink["peers"] = [{"address": "10.113.0.1", "asn": 64513}]
    return {
        "owner": "team-b",
        "layout": "per_node",
        "host_networks": [host_network("backup", vlans=[link])],
        "vrf_lite": [
            v.changed(v.AMBER, name="onyx", namespaces=["onyx-apps"], subnets=["10.31.0.0/16"], uplinks=[uplink])
        ],
        "nads": [nad()],
        "udns": [udn("apps", layer2("10.42.0.0/24", "Secondary"), "slate")],
        "cudns": [blue()],
        "frr_configurations": [{**v.frr_configuration("core", address="10.250.0.2", disableMP=True), "labels": CORE}],
        "route_advertisements": [advertisement()],
    }


FIRST = [site(), team_b()]
# team-b is renumbered, so its revision has the earlier addresses.
SECOND = [site(mtu=8000), team_b(prefix="10.211.0")]
# Another selector makes another shared policy, so one uplink label goes and one comes.
EDIT = site(mtu=8000, vlan=121, node_selector=v.WORKER)


def state(lab):
    lab.settle()
    objects = [
        kept(kind, item)
        for kind in _KINDS
        for item in lab.client.items(kind)
        if is_ours(item) and "ownerReferences" not in item["metadata"]
    ]
    return {"objects": objects, "node_labels": gates(lab)}


def set_up(lab, driver):
    """wk-1 joins last, so the addresses are not those that a first run would hand out. wk-3 is deleted."""
    for name, labels in _NAMESPACES.items():
        lab.add_namespace(name, primary=False, labels=labels)
    for name in ("wk-2", "wk-3"):
        lab.add_node(name, labels=_LABELS[name])
    for variables in FIRST:
        apply(driver, "network", **variables, batch="100%", reason="CHG-1")
    lab.add_node("wk-1", labels=_LABELS["wk-1"])
    for variables in SECOND:
        apply(driver, "network", **variables, batch="100%", reason="CHG-2")
    lab.remove_node("wk-3")
    for variables in SECOND:
        apply(driver, "network", mode="heal", owner=variables.get("owner", "default"))
        apply(driver, "network", **variables)  # deletes the FRRConfiguration with the communities of wk-3


def cluster(workdir):
    with Lab(workdir, workers=[]) as lab, MetalLb(lab):
        lab.grant_labels()
        driver = Driver(lab.kubeconfig)
        set_up(lab, driver)
        settled = state(lab)
        driver.run("snapshot", output_dir=str(workdir / "snapshot"))
        # The killed run must keep this address through the change of labels, so a policy omits its addresses.
        with lab.node(_VIP["node"]) as machine:
            machine.add_floating(_VIP["interface"], _VIP["address"])
        lab.settle()
        approval = apply(driver, "network", **EDIT, check_mode=True)
        del approval["diff"]
        run_until_killed(lab, EDIT)
        killed = state(lab)

    surroundings = {"labels": _LABELS, "namespaces": _NAMESPACES}
    return {
        "cluster": {**surroundings, "first": FIRST, "variables": SECOND, **settled},
        "killed": {
            "variables": EDIT,
            "floating": _VIP,
            "written": [item for item in killed["objects"] if item not in settled["objects"]],
            "node_labels": killed["node_labels"],
        },
        "approval": approval,
        "snapshot": read_tree(workdir / "snapshot"),
    }


def rendered(workdir):
    """Rendered twice, for the same reason. A namespace selector and communities need a cluster."""
    variables = {**SECOND[0], "secondary_networks": SECOND[0]["secondary_networks"][1:], "layout": "per_node"}
    variables["vrf_lite"] = [v.changed(tenant, communities=None) for tenant in variables["vrf_lite"]]
    del variables["switches"]
    for nodes in ({"cp-1": {}, "wk-2": v.NODES["wk-2"]}, v.NODES):
        options = {**variables, "nodes": nodes}
        result = product.render_folder(workdir, options)
        if result.get("failed"):
            raise SystemExit(result["msg"])
    return {"variables": options, "files": read_tree(workdir)}


if __name__ == "__main__":
    save(Path(sys.argv[1]), [by_its_name(node), by_its_name(rendered), cluster])
