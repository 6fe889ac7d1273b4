"""Results for the tests of the report: a small one that is really planned, and a large one that is built directly."""

from datetime import datetime, timezone

from ansible_collections.day2net.cluster.plugins.module_utils._topology.documents import read_layouts
from ansible_collections.day2net.cluster.plugins.plugin_utils._conclusions import Run
from ansible_collections.day2net.cluster.plugins.plugin_utils._html_report import html_report
from ansible_collections.day2net.cluster.plugins.plugin_utils._outcome import combine
from tables import Site

from golden.variables import pool
from lab.node import SwitchPort

TIME = datetime(2027, 3, 1, 6, tzinfo=timezone.utc)
WORKER = {"node-role.kubernetes.io/worker": ""}


class PortInSlot(SwitchPort):
    """The lab names a switch port after the node alone. This one differs for each NIC too."""

    def __init__(self, slot):
        super().__init__([100, 110, 200, 300, 400], 9216)
        self._slot = slot

    def tlvs(self, port_id):
        return super().tlvs(port_id.replace("Ethernet1/", f"Ethernet{self._slot}/"))


def page(result, job="apply", check_mode=False, host="production"):
    return html_report(Run(job, combine([result]), check_mode), read_layouts(result.get("layouts", {})), host, TIME)


def small_plan():
    """Six workers with two bonds. The plan adds a tenant to the first bond, and a VM network to the second."""
    site = Site(workers=[f"wk-{number}" for number in range(1, 7)])
    nics = ["ens5", "ens6", "ens7", "ens8"]
    for name in list(site.machines)[1:]:
        site.machines[name].switch_ports.update({nic: PortInSlot(slot) for slot, nic in enumerate(nics, start=1)})
        site.edit_node(name, *({"name": nic, "type": "ethernet", "lldp": {"enabled": True}} for nic in nics))
    hosts = [
        {"name": "trunk", "bonds": [{"name": "bond1", "mode": "lacp", "ports": nics[:2], "mtu": 9000}]},
        {"name": "storage", "vlans": [{"parent": "bond1", "id": 300, "ipv4": pool("10.200.0")}]},
        {
            "name": "vm-trunk",
            "bonds": [{"name": "bond2", "mode": "lacp", "ports": nics[2:]}],
            "bridges": [{"name": "br-vm", "type": "linux", "ports": ["bond2"]}],
        },
    ]
    hosts = [{**network, "node_selector": WORKER} for network in hosts]
    backup = {"name": "backup", "vlans": [{"parent": "bond1", "id": 400, "ipv4": pool("10.201.0")}]}
    hosts.append({**backup, "node_selector": {"kubernetes.io/hostname": "wk-6"}})
    prod = {"name": "prod-100", "namespaces": ["vms"], "bridge": "br-vm", "vlan": 100, "node_selector": WORKER}
    site.succeeds(host_networks=hosts, secondary_networks=[prod])
    uplink = {"node_selector": WORKER, "interface": "bond1", "vlan": 110, "ipv4": pool("192.0.2")}
    uplink["peers"] = [{"address": "192.0.2.1", "asn": 64513}]
    amber = {"name": "amber", "namespaces": ["amber"], "subnets": ["10.10.0.0/16"], "asn": 64512, "uplinks": [uplink]}
    networks = {"host_networks": hosts, "vrf_lite": [amber]}
    networks["secondary_networks"] = [prod, {**prod, "name": "dmz-200", "vlan": 200}]
    return site.plans(**networks, reason="CHG-1042: onboard amber and the DMZ", layouts=True)


def link(name, kind="ethernet", below=(), **settings):
    blank = {"network": "", "vlan": None, "mode": None, "mtu": 9000, "vrf": "", "addresses": [], "switch_port": ""}
    return {"name": name, "type": kind, "below": list(below), "caption": "", **blank, **settings}


def network(name, kind, *interfaces, **settings):
    return {"name": name, "kind": kind, "interfaces": list(interfaces), **settings}


def peer(address, name, kind="vrf-lite", vrf=""):
    session = {"address": address, "vrf": vrf, "asn": 64513, "own_asn": 64512, "state": "Established", "prefixes": []}
    return {**session, "network": name, "network_kind": kind}


def layout(links, networks, peers=(), role="worker"):
    return {"roles": [role], "links": list(links), "networks": list(networks), "peers": list(peers)}


def result_of(layouts, **more):
    """Return a result in which every network of the layouts is ready on every node."""
    networks = {}
    for node, own in layouts.items():
        for entry in own["networks"]:
            new = {"name": entry["name"], "kind": entry["kind"], "state": "present", "ready": True, "nodes": {}}
            networks.setdefault(entry["name"], new)["nodes"][node] = {"state": "ready", "sessions": {}}
        for session in own["peers"]:
            networks[session["network"]]["nodes"][node]["sessions"][session["address"]] = session["state"]
    facts = {"ready": True, "changed": False, "msg": "", "findings": [], "cluster_id": "c0ffee"}
    return {**facts, "networks": list(networks.values()), "layouts": layouts, **more}


def degrade(result, name, node, state, session=None):
    entry = next(entry for entry in result["networks"] if entry["name"] == name)
    entry["ready"] = result["ready"] = False
    status = entry["nodes"][node]
    status.update(state=state, sessions={address: session or was for address, was in status["sessions"].items()})


def page_with_text(text, node_count):
    """Return a page with `text` in every field that it shows. Addresses are parsed, so they have none."""
    nic = link(text, mtu=text, caption=text, switch_port=text)
    upper = link(f"{text}.1", text, [text], mode=text, vlan=text, vrf=f"{text}.2", network=text)
    session = {**peer(text, text, text), "asn": text, "state": text}
    own = layout([nic, upper], [network(text, text, upper["name"], vlan=text, mtu=text)], [session], text)
    nodes = [f"{text}{2 * number}" for number in range(node_count)]
    finding = {"code": text, "severity": "warning", "message": text, "fix": text, "nodes": nodes}
    plan = [{**dict.fromkeys(("network", "action", "kind", "name"), text), "nodes": nodes}]
    facts = dict.fromkeys(("summary", "cluster_id", "reason"), text)
    return page(result_of(dict.fromkeys(nodes, own), findings=[finding], plan=plan, **facts), host=text)


def large_failure():
    """500 nodes in racks of 20, with 100 networks. A change failed on one node, and two other nodes differ."""
    layouts = {f"cp-{number}": _control_plane(number) for number in range(1, 4)}
    layouts.update({f"wk-{number}": _worker(number) for number in range(1, 458)})
    layouts.update({f"gpu-{number}": _gpu_node(number) for number in range(1, 41)})
    layouts["wk-77"]["links"][0]["mtu"] = 1500
    workers = [name for name in layouts if name.startswith("wk-")]
    write = {"action": "update", "kind": "NodeNetworkConfigurationPolicy", "network": "tenant-30"}
    plan = [{**write, "name": f"tenant-30-{name}", "nodes": [name]} for name in workers]
    summary = "457 writes for 1 network.\nChanges:\n  vrf_lite tenant-30\n    bond1.130: mtu from 1500 to 9000"
    result = result_of(layouts, changed=True, plan=plan, summary=summary, revision=41)
    for name in workers[116:]:
        degrade(result, "tenant-30", name, "pending")
    degrade(result, "tenant-30", "wk-116", "failed")
    degrade(result, "tenant-7", "wk-301", "not-ready", session="Active")
    error = {"severity": "error", "fix": "Check the switch, then run the playbook again."}
    result["findings"] = [
        {**error, "code": "policy-failed", "message": "nmstate could not bring bond1.130 up", "nodes": ["wk-116"]},
        {**error, "code": "bgp-session-down", "message": "The session of tenant-7 is Active", "nodes": ["wk-301"]},
    ]
    return result


def _nics(number, *names):
    rack, port = divmod(number - 1, 20)
    ports = [f"leaf-{rack + 1}{'ab'[index % 2]} Ethernet{port + 1}/{index // 2 + 1}" for index in range(len(names))]
    return [link(name, switch_port=switch_port) for name, switch_port in zip(names, ports)]


def _control_plane(number):
    links = [link("eno1", addresses=[f"203.0.113.{number}/24"])]
    peers = [peer("203.0.113.254", "fabric", "evpn-underlay")]
    return layout(links, [network("fabric", "evpn-underlay", "eno1")], peers, "control-plane")


def _worker(number):
    rack, host = divmod(number - 1, 20)
    links = [
        *_nics(number, "ens1f0", "ens1f1", "ens2f0", "ens2f1"),
        link("bond1", "bond", ["ens1f0", "ens1f1"], mode="802.3ad"),
        link("bond2", "bond", ["ens2f0", "ens2f1"], mode="802.3ad"),
        link("br-vm", "linux-bridge", ["bond2"], caption="Linux"),
        link("bond1.50", "vlan", ["bond1"], vlan=50, addresses=[f"10.200.{rack}.{host + 10}/24"]),
        link("bond1.60", "vlan", ["bond1"], vlan=60, addresses=[f"10.201.{rack}.{host + 10}/24"]),
        link("vtep-fabric", "dummy", addresses=[f"10.202.{rack}.{host + 10}/32"]),
    ]
    networks = [
        network("storage", "host-network", "bond1.50"),
        network("vm-trunk", "host-network", "br-vm"),
        network("fabric", "evpn-underlay", "bond1.60", "vtep-fabric"),
        *(network(f"evpn-{index}", "evpn", "vtep-fabric") for index in range(1, 11)),
        *(network(f"vm-{vlan}", "secondary-network", "br-vm", vlan=vlan, mtu=1500) for vlan in range(201, 237)),
    ]
    peers = [peer(f"10.201.{rack}.1", "fabric", "evpn-underlay")]
    for index in range(1, 51):
        name, vlan, subnet = f"tenant-{index}", 100 + index, f"10.{index}.{rack}"
        links.append(link(f"bond1.{vlan}", "vlan", ["bond1"], vlan=vlan, vrf=name, network=name))
        links[-1]["addresses"] = [f"{subnet}.{host + 10}/24"]
        networks.append(network(name, "vrf-lite", f"bond1.{vlan}"))
        peers.append(peer(f"{subnet}.1", name, vrf=name))
    return layout(links, networks, peers)


def _gpu_node(number):
    rails = [f"rail{index}" for index in range(4)]
    links = [
        *_nics(460 + number, "ens1f0", "ens1f1", *rails),
        link("bond1", "bond", ["ens1f0", "ens1f1"], mode="802.3ad"),
        link("bond1.50", "vlan", ["bond1"], vlan=50, addresses=[f"10.200.99.{number}/24"]),
    ]
    networks = [network("storage", "host-network", "bond1.50"), network("rails", "host-network", *rails)]
    return layout(links, networks, role="gpu-worker")
