"""The lab's model of nmstate, against what the real program did in the guest with the same desired states."""

import copy
import json
from pathlib import Path

import pytest

from lab.fabric import Fabric
from lab.nmstate_bridges import with_default_trunks
from lab.nmstate_ip import FAMILIES
from lab.nmstate_merge import new_link
from lab.nmstate_schema import NmstateError
from lab.node import FREE_NICS, SimNode

CAPTURES = sorted((Path(__file__).parent / "captured" / "nmstate").glob("*/*.json"))
IP_KEYS = ("enabled", "dhcp", "autoconf", "auto-dns", "auto-gateway", "auto-routes", "auto-route-table-id")


def node_like(before, version):
    """A simulated node with the guest's NICs, VRFs and resolvers."""
    node = SimNode("wk-1", 1, Fabric(dhcp_subnets={(0, 4): "192.0.2.0/24"}), nics=())
    node.nmstate = version
    for link in before["interfaces"]:
        if link["name"] in FREE_NICS:
            limits = {key: link[key] for key in ("state", "mtu", "min-mtu", "max-mtu")}
            node.config.links[link["name"]] = new_link(link["name"], "ethernet", **limits)
        elif link["type"] == "vrf":
            node.next_tables[link["name"]] = link["vrf"]["route-table-id"]
            node.add_vrf(link["name"], int(link["vrf"]["port"][0].rpartition("mp")[2]))
    node.config.dns = copy.deepcopy(before["dns-resolver"]["config"])
    return node


def some(mapping, *keys):
    return {key: mapping[key] for key in keys if key in mapping}


def ip_of(section):
    if not section["enabled"]:
        return "off"
    addresses = [f"{each['ip']}/{each['prefix-length']}" for each in section.get("address", [])]
    static = [address for address in addresses if not address.startswith("fe80")]
    return some(section, *IP_KEYS), "leased" if section.get("dhcp") or section.get("autoconf") else static


def link_of(link):
    bridge = link.get("bridge", {})
    return {
        **some(link, "type", "state", "mtu", "controller", "description", "vrf"),
        "bond": some(link.get("link-aggregation", {}), "mode", "options", "port"),
        **{family: ip_of(link[family]) for family in FAMILIES},
        "vlan": some(link.get("vlan", {}), "base-iface", "id"),
        "lldp": link.get("lldp", {}).get("enabled", False),
        "stp": bridge.get("options", {}).get("stp", {}).get("enabled"),
        "ports": [some(port, "name", "vlan") for port in bridge.get("port", [])],
    }


def in_order(entries):
    return sorted(json.dumps(entry, sort_keys=True) for entry in entries)


def compared(state, rules, names):
    """What the collection reads of a report, for the interfaces that a scenario can reach."""
    routes = [route for route in state["routes"]["config"] if route["next-hop-interface"] != "br-ex"]
    return {
        **{link["name"]: link_of(link) for link in state["interfaces"] if link["name"] in names},
        "routes": in_order(routes),
        "rules": in_order(rules),
        "resolvers": state["dns-resolver"]["config"],
        "mappings": state["ovn"]["bridge-mappings"],
    }


def outcome(node, desired):
    try:
        node.apply(with_default_trunks(desired))
    except NmstateError as error:
        return str(error)
    return None


def kind_of(error):
    if error and "is not valid NetworkState" in error:
        return "not parsed"
    return error and error.partition(":")[0]


@pytest.mark.parametrize("path", CAPTURES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_the_lab_does_what_nmstate_did(path):
    steps = json.loads(path.read_text())
    node = node_like(steps[0]["before"], path.parent.name)
    named = {link["name"] for step in steps for link in step["desired"].get("interfaces", [])}
    names = {*FREE_NICS, *node.ovn_vrfs, *named}
    for number, step in enumerate(steps, 1):
        error = outcome(node, step["desired"])
        assert kind_of(error) == kind_of(step["error"]), f"step {number}: {error}, but nmstate: {step['error']}"
        ours = compared(node.state(), node.config.rules, names)
        assert ours == compared(step["after"], step["rules"], names), f"step {number}"


def test_there_are_captures():
    assert CAPTURES
