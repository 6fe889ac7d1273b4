"""Random edits of networks that stand on each other, in every layout, forwards and backwards.

The requests are the schedule's writes, each policy can be applied when it is sent, and at most a batch of nodes is ever
without a network that it keeps. ORDER_SEEDS=0-1000 tries more histories.
"""

import copy
import os
import random

import pytest
from scenario import WORKER
from stacks import NICS, Watched, unshared

FIRST, END = map(int, os.environ.get("ORDER_SEEDS", "0-12").split("-"))
TRUNKS = ("trunk-a", "trunk-b")
VLANS = ("storage", "backup", "lane")
TENANTS = ("amber", "teal")
BRIDGE = "vms"  # on the VLAN lane
NETWORKS = (*TRUNKS, *VLANS, BRIDGE, *TENANTS)
BATCHES = (([1], 1), ([1], 1), ([1], 1), ([2], 2), ([1, 2], 2), (["34%"], 1), (["100%"], 3))  # and the largest
LAYOUTS = (None, None, "per_network", "per_node")
OUTAGE = "outage-exceeds-batch"


class Design:
    """Networks by name. One refers to the network under it, so it follows when that is renamed."""

    def __init__(self, rng):
        self.rng = rng
        self.sharing = rng.choice((0, 0.3, 0.3, 0.8))
        self.networks = {}
        for name in NETWORKS:
            if rng.random() < (0.4 if name in TENANTS else 0.7):
                self._add(name)
        self._settle()

    def edited(self):
        design = copy.copy(self)
        design.networks = copy.deepcopy(self.networks)
        for _ in range(self.rng.randint(1, 4)):
            design._edit(self.rng.choice((*TRUNKS, *NETWORKS)))
        design._settle()
        return design

    def _add(self, name):
        self.networks[name] = {"shared": self.rng.random() < self.sharing, "form": 0, "on": None}
        if name in TRUNKS:
            self._give_ports(name)

    def _edit(self, name):
        network = self.networks.get(name)
        edit = self.rng.choice(("rename", "rename", "move", "move", "share", "remove"))
        if network is None:
            self._add(name)
            for other in self.networks.values() if name in TRUNKS else ():
                other["on"] = self.rng.choice((other["on"], name))
        elif edit == "rename":
            network["form"] = self.rng.choice([form for form in range(4) if form != network["form"]])
        elif edit == "share":
            network["shared"] = not network["shared"] and self.sharing > 0
        elif edit == "remove":
            del self.networks[name]
        elif name in TRUNKS:
            self._give_ports(name)
        else:
            network["on"] = None

    def _give_ports(self, name):
        self.networks[name]["ports"] = []
        self.networks[name]["ports"] = sorted(self.rng.sample(self._free_nics(), self.rng.randint(1, 2)))

    def _free_nics(self):
        ports = {port for network in self.networks.values() for port in network.get("ports", ())}
        return [nic for nic in NICS if nic not in ports]

    def _settle(self):
        """Give a parent to each network that has lost its own."""
        trunks = [name for name in TRUNKS if name in self.networks]
        parents = [*trunks * 4, *self._free_nics()]
        for network in self.networks.values():
            if network["on"] not in parents:
                network["on"] = self.rng.choice(parents)
        if "lane" not in self.networks:
            self.networks.pop(BRIDGE, None)

    def variables(self):
        hosts = [self._host_network(name) for name in self.networks if name not in TENANTS]
        return {"host_networks": hosts, "vrf_lite": [self._tenant(name) for name in self.networks if name in TENANTS]}

    def _interface(self, name):
        if name in NICS:
            return name
        network = self.networks[name]
        if name in TRUNKS:
            return f"bond{NETWORKS.index(name)}{network['form']}"
        if name == BRIDGE:
            return f"br-vms{network['form']}"
        # A VLAN with a name of its own keeps that when it moves.
        return f"{name}{network['form']}" if network["form"] > 1 else f"{self._parent(name)}.{self._tag(name)}"

    def _parent(self, name):
        return self._interface(self.networks[name]["on"])

    def _tag(self, name):
        return 100 + 10 * NETWORKS.index(name) + self.networks[name]["form"] % 2

    def _pool(self, name):
        net = f"10.100.{NETWORKS.index(name)}"
        return {"subnet": f"{net}.0/24", "pool": f"{net}.10-{net}.20"}

    def _host_network(self, name):
        network, link = self.networks[name], {"name": self._interface(name)}
        if name in TRUNKS:
            links = {"bonds": [{**link, "mode": "active-backup", "ports": network["ports"]}]}
        elif name == BRIDGE:
            links = {"bridges": [{**link, "type": "linux", "ports": [self._interface("lane")]}]}
        else:
            address = {} if network["shared"] or name == "lane" else {"ipv4": self._pool(name)}
            links = {"vlans": [{**link, "parent": self._parent(name), "id": self._tag(name), **address}]}
        return {"name": name, "node_selector": WORKER, "shared": network["shared"], **links}

    def _tenant(self, name):
        number, is_shared = NETWORKS.index(name), self.networks[name]["shared"]
        uplink = {
            "node_selector": WORKER,
            "interface": self._parent(name),
            "vlan": self._tag(name),
            "shared": is_shared,
            "ipv4": {"dhcp": True} if is_shared else self._pool(name),
            "peers": [{"address": f"10.100.{number}.1", "asn": 64513}],
        }
        pods = {"namespaces": [f"{name}-apps"], "subnets": [f"10.{number}.0.0/16"]}
        return {"name": name, **pods, "asn": 64512, "uplinks": [uplink]}


def site_with_dhcp():
    site = Watched()
    for number in map(NETWORKS.index, TENANTS):
        for tag in (100 + 10 * number, 101 + 10 * number):
            site.fabric.dhcp_subnets[tag, 4] = f"10.100.{number}.0/24"
    return site


def errors(result):
    return {finding["code"] for finding in result["findings"] if finding["severity"] == "error"}


def take_to(site, rng, variables, **options):
    """One run, or the two that a refusal advises."""
    batch, largest = rng.choice(BATCHES)
    print("batch", batch, options, variables, sep="\n  ")
    result = site.go_to(variables, batch=batch, **options)
    if not result.get("failed"):
        assert len(site.worst) <= largest, site.worst
        site.assert_whole()
        return
    print(result["msg"])
    assert errors(result) == {OUTAGE}, result["msg"]
    assert not any("/nodenetworkconfigurationpolicies/" in write for write in site.writes)
    if rng.random() < 0.3:
        site.reaches(variables, at_once=3, batch=batch, accept=[OUTAGE], **options)
        assert len(site.worst) > largest, "the refusal was needless"
    else:
        site.reaches(unshared(variables), at_once=largest, batch=batch, layout=options.get("layout"))
        site.reaches(variables, at_once=largest, batch=batch)


def fail_and_revert(site, rng, variables, layout):
    """The hook of a random batch fails. The revert may cut more than a batch off, but it must get through."""
    passing = iter(range(rng.randint(0, 4)))

    def run_tasks(_hook, batch):
        return "Ping the array" if not batch["reverting"] and next(passing, None) is None else None

    print("revert", layout, variables, sep="\n  ")
    hook = {"after_batch": "after.yml", "run_tasks": run_tasks}
    result = site.go_to(variables, layout=layout, on_failure="revert", **hook)
    print(result["msg"])
    assert errors(result) <= {OUTAGE, "hook-failed"}, result["msg"]
    site.assert_whole()
    return not result.get("failed")


@pytest.mark.parametrize("seed", range(FIRST, END))
def test_any_edit_goes_in_an_order_that_works(seed):
    rng = random.Random(seed)
    site, design = site_with_dhcp(), Design(rng)
    first = design.variables()
    take_to(site, rng, first, layout=rng.choice(("per_network", "per_node")))
    design = design.edited()
    take_to(site, rng, design.variables(), layout=rng.choice(LAYOUTS))

    last = rng.choice(("edit", "revert", "rollback", "remove"))
    if last == "edit":
        take_to(site, rng, design.edited().variables(), layout=rng.choice(LAYOUTS))
    elif last == "revert":
        fail_and_revert(site, rng, design.edited().variables(), rng.choice(LAYOUTS))
    elif last == "rollback" and first != site.variables:
        take_to(site, rng, first, mode="rollback", revision=1)
    else:
        take_to(site, rng, {})
