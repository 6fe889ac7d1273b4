"""Random edits, failed attempts, label changes and removals, on nodes with pods and with someone else's settings.

No pod loses its link without consent, nothing of others' is lost, and the last apply leaves each node as that apply
alone would. HOST_SEEDS=500 tries more histories.
"""

import copy
import ipaddress
import os
import random

import pytest
from hosts import nm_address, nm_bond, nm_nic, nm_route, nm_vlan
from scenario import findings
from tables import Site

from lab import kube
from lab.nmstate_schema import BOND_MODES
from lab.node import FREE_NICS

# Each of the fixed seeds has found a fault.
SEEDS = sorted({*range(int(os.environ.get("HOST_SEEDS", "3"))), 11, 37, 48, 66, 170, 291})
NODES = ("wk-1", "wk-2")
MTUS = (1500, 4000, 9000)
SELECTED = {"storage": "yes"}
GONE = {"name": "net", "state": "absent"}
# Consent to change what others set up, which must then come back.
TAKING_OVER = ["interface-has-address", "selector-matches-nothing"]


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


def random_network(rng):
    shared = rng.random() < 0.25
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
        net, net6, draw = f"10.100.{third}", f"2001:db8:1:{third}:", rng.random()
        if shared:
            break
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
    return {"name": "net", "node_selector": SELECTED, "shared": shared, **parts}


def random_install(rng, index):
    """What a node has before us. No network names ens9."""
    link = rng.choice([nm_nic("ens5"), nm_nic("ens7"), nm_bond("bond1", "ens5", "ens6")])
    link.update(ipv4=nm_address(f"10.7.0.{10 + index}"), **maybe(rng, mtu=rng.choice(MTUS)))
    apart = nm_vlan("ens9", 99, ipv4=nm_address(f"10.8.0.{10 + index}"))
    routes = [nm_route("10.9.0.0/16", "10.7.0.1", link["name"]), nm_route("172.20.0.0/24", "10.8.0.1", "ens9.99")]
    ports = [nm_nic(port, mtu=link.get("mtu", 1500)) for port in link.get("link-aggregation", {}).get("port", [])]
    return {"interfaces": [*ports, link, apart], "routes": {"config": routes}}


class Plant(Site):
    """A site whose nodes can fail a policy, and whose pods ride on macvlans."""

    def __init__(self, installs, layouts=("per_network",), seed=0):
        super().__init__(workers=())
        self._layouts, self._rng = layouts, random.Random(seed)
        self.failing, self.pods = set(), {}
        self.add_namespace("apps", primary=False)
        for name, install in zip(NODES, installs, strict=True):
            self.add_node(name, labels=SELECTED, nics=(*FREE_NICS, "ens9"))
            with self.node(name) as machine:
                machine.apply(install)

    def _apply_policy(self, policy):
        machines = self.machines
        self.machines = {name: machine for name, machine in machines.items() if name not in self.failing}
        super()._apply_policy(policy)
        self.machines = machines
        for name in self.failing:
            if kube.selects({"matchLabels": policy["spec"].get("nodeSelector")}, self.labels(name)):
                self.report(policy, name, "Failing")

    def labels(self, node):
        return kube.labels_of(self.objects[kube.NODE]["", node])

    def select(self, node, is_selected):
        self.edit(kube.NODE, node, {"metadata": {"labels": {"storage": "yes" if is_selected else "no"}}})

    def has_shared_policy(self):
        return any(policy["spec"]["nodeSelector"] == SELECTED for policy in self.objects[kube.NNCP].values())

    def start_pod(self, rng):
        node = rng.choice(NODES)
        links = self.machines[node].interfaces().values()
        master = rng.choice([link["name"] for link in links if link["type"] in ("bond", "vlan")])
        name = f"pod-{len(self.pods)}"
        self.add_attachment(f"apps/{name}", master=master)
        self.add_pod("apps", name, node, networks=name)
        self.pods[name] = (node, master)

    def stop_pods(self):
        for name in self.pods:
            del self.objects[kube.POD]["apps", name], self.objects[kube.NAD]["apps", name]
        self.pods = {}

    def attempt(self, network):
        result = self.run(
            host_networks=[network], accept=TAKING_OVER, retries=0, layout=self._rng.choice(self._layouts)
        )
        for name, (node, master) in self.pods.items():
            assert node in self.having(master), f"{name} has lost {master}"
        if any(found["severity"] == "error" for found in findings(result, "cuts-workloads")):
            assert self.pods
            assert self.writes == []
        return result


def comparable(site, node):
    """A node's state, less which address of a pool it drew."""
    state = copy.deepcopy(site.machines[node].state())
    links = {link["name"]: link for link in state["interfaces"] if link["name"] in site.machines[node].interfaces()}
    for name, link in links.items():
        held = map(ipaddress.ip_interface, site.addresses(name, node))
        link["held"] = [
            str(address if str(address).startswith(("10.7.", "10.8.")) else address.network) for address in held
        ]
        for family in ("ipv4", "ipv6"):
            link[family].pop("address", None)
        if bond := link.get("link-aggregation"):
            bond["options"] = {key: value for key, value in bond["options"].items() if value != ""}  # as good as unset
    routes = {f"{route['destination']} {route['next-hop-interface']}": route for route in state["routes"]["running"]}
    # Their route means nothing while we have their address off its link.
    if not any(address.startswith("10.7.") for link in links.values() for address in link["held"]):
        routes = {key: route for key, route in routes.items() if not key.startswith(("10.7.", "10.9."))}
    return {**links, **routes}


def states(site):
    return {(node, key): value for node in NODES for key, value in comparable(site, node).items()}


def take_a_step(site, rng, network):
    """Returns the variables as they are afterwards."""
    step = rng.choice(["edit", "edit", "fail", "label", "remove", "pod"])
    if step == "pod":
        site.start_pod(rng)
    elif step == "label":
        # A node that joins a shared policy gets it with no run, and so with no record.
        site.select(rng.choice(NODES), rng.random() < 0.4 and not site.has_shared_policy())
    else:
        network = GONE if step == "remove" else random_network(rng)
    site.failing = {rng.choice(NODES)} if step == "fail" else set()
    result = site.attempt(network)
    print(step, site.failing, network, result["msg"], sep="\n  ")
    site.failing = set()
    return network


def assert_alike(found, expected):
    differing = {
        key: (found.get(key), expected.get(key)) for key in {*found, *expected} if found.get(key) != expected.get(key)
    }
    assert not differing, str(differing)


@pytest.mark.parametrize("layouts", [("per_network",), ("per_network", "per_node", "per_node")])
@pytest.mark.parametrize("seed", SEEDS)
def test_any_history_ends_as_its_last_apply_alone(seed, layouts):
    rng = random.Random(seed)
    installs = [random_install(rng, index) for index in range(len(NODES))]
    site, fresh, network = Plant(installs, layouts, seed), Plant(installs), random_network(rng)
    found = states(site)
    print(installs, network, site.attempt(network)["msg"], sep="\n")
    for _ in range(5):
        network = take_a_step(site, rng, network)
        assert all(states(site)[node, "ens9.99"] == found[node, "ens9.99"] for node in NODES)

    site.stop_pods()
    for node in NODES:
        fresh.select(node, site.labels(node)["storage"] == "yes")
    while fresh.attempt(last := random_network(rng)).get("failed"):
        assert fresh.writes == []
    print("last", last)
    site.succeeds(host_networks=[last], accept=TAKING_OVER, layout=layouts[-1])
    site.leaves_alone(host_networks=[last], accept=TAKING_OVER, layout=layouts[-1])
    assert_alike(states(site), states(fresh))

    print("remove")
    site.succeeds(host_networks=[GONE])
    assert_alike(states(site), found)


@pytest.mark.parametrize("seed", SEEDS)
def test_on_bare_nodes_no_edit_is_refused(seed):
    rng = random.Random(seed)
    site, fresh = Plant([{}, {}]), Plant([{}, {}])
    site.changes(host_networks=[random_network(rng)])
    last = random_network(rng)
    site.converges(host_networks=[last])
    fresh.changes(host_networks=[last])
    assert_alike(states(site), states(fresh))
