"""The lab at a given size, and the same tenants as each side is told of them."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lab.facade import Lab
from lab.node import SimNode
from lab.world import Timing

Json = dict[str, Any]

OURS = "day2net.cluster.apply"
PEER = Path(__file__).with_name("peer") / "apply.yml"
ONE_DEBUG_TASK = PEER.with_name("debug.yml")
STATE_BYTES = 70_000
WORKER = {"node-role.kubernetes.io/worker": ""}

_SETTLE_SECONDS = 3600
# Most of a real node's state is what ethtool says of each interface.
_ETHTOOL = {
    "feature": {f"{way}-offload-feature-{number}": bool(number % 2) for way in ("rx", "tx") for number in range(12)},
    "ring": {"rx": 1024, "rx-max": 8192, "tx": 1024, "tx-max": 8192},
}


class LargeNode(SimNode):
    """Reports SR-IOV functions until its state has the size of a real one."""

    def state(self) -> Json:
        state: Json = super().state()
        state["interfaces"] = [{**link, "ethtool": _ETHTOOL} for link in state["interfaces"]]
        size, functions = _size(state), self._functions(state["interfaces"])
        while size < STATE_BYTES:
            state["interfaces"].append(next(functions))
            size += _size(state["interfaces"][-1])
        return state

    def _functions(self, links: list[Json]) -> Iterator[Json]:
        nic = next(link for link in links if link["name"] == "ens8")
        return ({**nic, "name": f"ens8v{number}"} for number in itertools.count())


def _size(value: Json) -> int:
    return len(json.dumps(value, separators=(",", ":")))


def node_names(count: int) -> list[str]:
    return [f"wk-{number}" for number in range(1, count + 1)]


def furnish(lab: Lab, nodes: int, timing: Timing) -> None:
    lab.reset(workers=[], timing=timing)
    for index, name in enumerate(node_names(nodes), 1):
        lab.add_node(name, sim=LargeNode(name, index, lab.world.fabric), settle=False)
    settle(lab)


def settle(lab: Lab) -> None:
    """So that no run is measured while the stand-ins are still at work on the one before."""
    lab.settle(_SETTLE_SECONDS, horizon=lab.world.timing.node_state + 1)


def _link(tenant: int) -> str:
    return f"10.{200 + tenant}"


def our_variables(tenants: int, **settings: Any) -> Json:
    listed = [
        {
            "name": f"tenant{number}",
            "namespaces": [f"tenant{number}"],
            "subnets": [f"10.{4 * number}.0.0/14"],
            "asn": 64512,
            "uplinks": [
                {
                    "node_selector": WORKER,
                    "interface": "ens5",
                    "vlan": 100 + number,
                    "ipv4": {"subnet": f"{_link(number)}.0.0/22", "pool": f"{_link(number)}.1.0-{_link(number)}.3.200"},
                    "peers": [{"address": f"{_link(number)}.0.1", "asn": 64513}],
                }
            ],
        }
        for number in range(1, tenants + 1)
    ]
    # The peer writes the policies of per_network, so ours must too, at any size.
    settings = {"layout": "per_network", "accept": ["handlers-overloaded"], **settings}
    return {"day2net_vrf_lite": listed, **{f"day2net_{name}": value for name, value in settings.items()}}


def shared_variables(tenants: int) -> Json:
    """The same tenants with unnumbered peers, as a shared uplink has no static address."""
    variables = our_variables(tenants)
    for tenant in variables["day2net_vrf_lite"]:
        (uplink,) = tenant["uplinks"]
        del uplink["ipv4"]
        uplink.update(shared=True, peers=[{"unnumbered": True, "asn": 64513}])
    return variables


def vlan_variables(count: int, edited_mtu: int) -> Json:
    """Each VLAN has an address and a route, and the one in the middle an MTU of its own."""
    vlans: list[Json] = []
    routes: list[Json] = []
    for number in range(count):
        link, far = (f"172.{first + number // 256}.{number % 256}" for first in (16, 24))
        vlans.append({"parent": "bond1", "id": number + 2, "ipv4": {"subnet": f"{link}.0/24", "pool": f"{link}.64/26"}})
        routes.append({"to": f"{far}.0/24", "via": f"{link}.1", "interface": f"bond1.{number + 2}"})
    vlans[count // 2]["mtu"] = edited_mtu
    bond = {"name": "bond1", "mode": "lacp", "ports": ["ens5", "ens6"], "mtu": 9000}
    network = {"name": "trunk", "node_selector": WORKER, "bonds": [bond], "vlans": vlans, "routes": routes}
    return {"day2net_host_networks": [network]}


def host_network_variables(count: int) -> Json:
    """The first network is a bond. Each of the others is a VLAN on it, with an address and a route."""
    (trunk,) = vlan_variables(count - 1, 1500)["day2net_host_networks"]
    networks = [{"name": "trunk", "node_selector": WORKER, "bonds": trunk["bonds"]}]
    for vlan, route in zip(trunk["vlans"], trunk["routes"]):
        networks.append({"name": f"vlan{vlan['id']}", "node_selector": WORKER, "vlans": [vlan], "routes": [route]})
    return {"day2net_host_networks": networks}


def vm_network_variables(count: int) -> Json:
    """Localnet VLANs on one bridge, each for a namespace of its own."""
    trunk = {
        "name": "datacenter",
        "node_selector": WORKER,
        "bridges": [{"name": "br-dc", "type": "ovs", "ports": ["ens6"]}],
        "bridge_mappings": [{"localnet": "datacenter", "bridge": "br-dc"}],
    }
    networks = [
        {
            "name": f"vms-{vlan}",
            "namespaces": [f"vms-{vlan}"],
            "localnet": "datacenter",
            "vlan": vlan,
            "node_selector": WORKER,
        }
        for vlan in range(200, 200 + count)
    ]
    return {"day2net_host_networks": [trunk], "day2net_secondary_networks": networks}


def peer_variables(tenants: int, nodes: int) -> Json:
    listed = [
        {"name": f"tenant{number}", "subnet": f"10.{4 * number}.0.0/14", "vlan": 100 + number, "link": _link(number)}
        for number in range(1, tenants + 1)
    ]
    return {"tenants": listed, "nodes": node_names(nodes)}
