"""Applying A and then B leaves a node as B alone would.

Each edit has a node and a network of its own, so that three runs try them all.
"""

import ipaddress
import random

import pytest

from lab.nmstate_schema import BOND_MODES
from lab.node import FREE_NICS

PAIRS = 10
MTUS = (1500, 4000, 9000)
# An option at the kernel's default counts as unset.
KERNEL_DEFAULTS = {
    **dict.fromkeys(("miimon", "updelay", "arp_interval"), 0),
    **dict.fromkeys(("primary", "arp_ip_target"), ""),
    "lacp_rate": "slow",
    "xmit_hash_policy": "layer2",
    "packets_per_slave": 1,
}


def maybe(rng, **keys):
    return {key: value for key, value in keys.items() if rng.random() < 0.5}


def random_bond(rng, name, ports):
    # Two modes are favoured, since an option lingers only while the mode stays.
    mode = rng.choice([*BOND_MODES, *["802.3ad", "active-backup"] * 5])
    options = maybe(rng, miimon=50, updelay=200)
    if mode in BOND_MODES[:4] and rng.random() < 0.3:
        options = {"arp_interval": 100, "arp_ip_target": "192.0.2.1"}
    of_the_mode = {
        "802.3ad": {"lacp_rate": "fast", "xmit_hash_policy": "layer3+4"},
        "active-backup": {"primary": ports[0]},
        "balance-rr": {"packets_per_slave": 3},
    }
    options.update(maybe(rng, **of_the_mode.get(mode, {})))
    return {"name": name, "mode": mode, "ports": ports, "options": options, **maybe(rng, mtu=rng.choice(MTUS))}


def random_network(rng, pair):
    free = rng.sample(FREE_NICS, len(FREE_NICS))
    bonds = [
        random_bond(rng, name, [free.pop() for _ in range(rng.randint(1, 2))])
        for name, chance in (("bond1", 0.8), ("bond2", 0.3))
        if rng.random() < chance
    ]
    ethernets = [{"name": name, **maybe(rng, mtu=rng.choice(MTUS))} for name in free if not bonds or rng.random() < 0.5]
    vlans = []
    for name, tag in zip(("red", "blue"), rng.sample((10, 20, 30), 2), strict=True):
        if rng.random() < 0.7:
            parent = rng.choice(bonds + ethernets)
            mtu = rng.choice([mtu for mtu in MTUS if mtu <= parent.get("mtu", 1500)])
            vlans.append({"parent": parent["name"], "id": tag, **maybe(rng, name=name, mtu=mtu)})

    routes, links = [], bonds + ethernets + vlans
    for link, third in zip(links, rng.sample(range(8), len(links)), strict=True):
        net, net6, draw = f"10.{100 + pair}.{third}", f"2001:db8:{pair + 1}:{third}:", rng.random()
        link.update(maybe(rng, ipv6={"subnet": f"{net6}:/64", "pool": f"{net6}:10-{net6}:20"}))
        if draw < 0.15 and link in vlans:
            link["ipv4"] = {"dhcp": True}
        elif draw < 0.6:
            link["ipv4"] = {"subnet": f"{net}.0/24", "pool": f"{net}.10-{net}.20"}
            name = link.get("name") or f"{link['parent']}.{link['id']}"
            for last in rng.sample(range(3), rng.randint(0, 2)):
                hop = maybe(rng, via=f"{net}.{rng.randint(1, 2)}", metric=rng.choice((50, 60)))
                routes.append({"to": f"172.20.{third * 4 + last}.0/24", "interface": name, **hop})
    parts = {"ethernets": ethernets, "bonds": bonds, "vlans": vlans, "routes": routes}
    return {"name": f"net-{pair}", "node_selector": {"pair": str(pair)}, **parts}


def comparable(lab, node, network):
    """A node's state, less what is its own and the settings of physical NICs that the docs list."""
    ports = {port for bond in network["bonds"] for port in bond["ports"]}
    named = ports | {nic["name"] for nic in network["ethernets"]}
    loose = set(FREE_NICS) - ports - {nic["name"] for nic in network["ethernets"] if "mtu" in nic}
    inheriting = {(vlan["parent"], vlan["id"]) for vlan in network["vlans"] if "mtu" not in vlan}
    links = lab.interfaces(node)
    for name, link in links.items():
        link.pop("mac-address", None)
        link["subnets"] = [str(ipaddress.ip_interface(address).network) for address in lab.addresses(node, name)]
        for family in ("ipv4", "ipv6"):
            link[family].pop("address", None)
        tag = link.get("vlan", {})
        if name in loose or (tag.get("base-iface") in loose and (tag["base-iface"], tag["id"]) in inheriting):
            del link["mtu"]
        if name in set(FREE_NICS) - named:
            del link["state"]
        if bond := link.get("link-aggregation"):
            bond["options"] = {key: value for key, value in bond["options"].items() if KERNEL_DEFAULTS[key] != value}
    return {**links, "routes": sorted(sorted(route.items()) for route in lab.routes(node))}


@pytest.mark.lab(workers=[])
@pytest.mark.parametrize("seed", range(3))
def test_a_then_b_is_b_alone(lab, hosts, seed):
    def add_nodes(prefix):
        for pair in range(PAIRS):
            lab.add_node(f"{prefix}-{pair}", labels={"pair": str(pair)}, settle=False)
        lab.settle()

    rng = random.Random(seed)
    first, second = ([random_network(rng, pair) for pair in range(PAIRS)] for _ in range(2))
    add_nodes("edited")
    hosts.changes(*first)
    add_nodes("fresh")
    hosts.converges(*second)

    for pair, (a, b) in enumerate(zip(first, second, strict=True)):
        assert comparable(lab, f"edited-{pair}", b) == comparable(lab, f"fresh-{pair}", b), f"A: {a}\nB: {b}"
    assert lab.attempts(failed=True) == {}
