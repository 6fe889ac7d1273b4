"""Variables and scenarios that the tests of host networks and of single objects share."""

from scenario import QUICK, WORKER, Scenario, one_worker, two_workers  # noqa: F401 (tests take the marks from here too)

from lab import kube

NFS = {"subnet": "10.200.0.0/24", "pool": "10.200.0.101-10.200.0.200"}
ROUTE = {"to": "10.201.0.0/16", "via": "10.200.0.1", "interface": "storage.200"}


def _stated(**keys):
    return {key: value for key, value in keys.items() if value is not None}


def bond(**changes):
    return _stated(**{"name": "bond1", "mode": "802.3ad", "ports": ["ens5", "ens6"], **changes})


def vlan(**changes):
    return _stated(**{"name": "storage.200", "parent": "bond1", "id": 200, **changes})


def network(name="storage", **keys):
    return _stated(**{"name": name, "node_selector": WORKER, **keys})


def storage(**changes):
    return network(**{"bonds": [bond()], "vlans": [vlan(ipv4=NFS)], "routes": [ROUTE], **changes})


def policy(name, *interfaces, selector=WORKER, **state):
    """An entry of `nncps`. `state` is the rest of the desired state."""
    desired = {**({"interfaces": list(interfaces)} if interfaces else {}), **state}
    return {"name": name, "spec": _stated(nodeSelector=selector, desiredState=desired)}


def nm_nic(name, **keys):
    return {"name": name, "type": "ethernet", "state": "up", **keys}


def nm_vlan(parent, tag, **keys):
    return {"name": f"{parent}.{tag}", "type": "vlan", "state": "up", "vlan": {"base-iface": parent, "id": tag}, **keys}


def nm_bond(name, *ports, mode="active-backup", **keys):
    return {"name": name, "type": "bond", "state": "up", "link-aggregation": {"mode": mode, "port": [*ports]}, **keys}


def nm_address(ip, prefix=24):
    return {"enabled": True, "address": [{"ip": ip, "prefix-length": prefix}]}


def nm_route(destination, via, interface):
    return {"destination": destination, "next-hop-address": via, "next-hop-interface": interface}


def by_hand(lab, entry, settle=True):
    """Someone else's policy, with the handlers' answer to it."""
    lab.client.apply(kube.NNCP, kube.NNCP.new(entry["name"], spec=entry["spec"]))
    if settle:
        lab.settle()


def destinations(lab, node="wk-1"):
    """Where the routes lead that a node was not born with."""
    return sorted(route["destination"] for route in lab.routes(node) if route["next-hop-interface"] != "br-ex")


def true_state(lab, node="wk-1"):
    with lab.loop.lock:
        return lab.world.sims[node].state()


class Hosts(Scenario):
    """A scenario whose positional arguments are host networks."""

    def run(self, *networks, **options):
        return super().run(**{"vrf_lite": None, "host_networks": list(networks), **options})

    def link(self, name, node="wk-1"):
        return self.lab.interfaces(node)[name]

    def aggregation(self, name="bond1", node="wk-1"):
        return self.link(name, node)["link-aggregation"]


class Objects(Scenario):
    """A scenario of a single-object module. One entry goes as `name` and `spec`, and several as the list."""

    def __init__(self, lab, driver, module):
        super().__init__(lab, driver)
        self.module = module

    def run(self, *entries, **options):
        given = entries[0] if len(entries) == 1 else {f"{self.module}s": list(entries)}
        mark = self.lab.server.audit.mark()
        result = self.driver.run(self.module, **{"patience": QUICK["patience"], **given, **options})
        self.writes = self.lab.server.audit.writes_since(mark)
        return result
