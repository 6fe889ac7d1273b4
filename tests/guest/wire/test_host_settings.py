"""Settings that only `extra_state` reaches, and a failed attempt, through the real nmstate."""

import json

from guestlab import nmstate
from guestlab.site import GATEWAY, NODE

from .operating import PATIENT, SECONDS, Kernel, pool

TRUNK = {"mode": "trunk", "trunk-tags": [{"id": 100}, {"id-range": {"min": 200, "max": 202}}]}
RULE = {"ip-from": "198.18.6.0/24", "route-table": 200, "priority": 900}


def vlans_of(site):
    """By bridge port, the VLANs that it carries with a tag."""
    ports = json.loads(site.guest.run("bridge -j vlan show"))
    return {port["ifname"]: [each["vlan"] for each in port["vlans"] if "flags" not in each] for port in ports}


def resolvers_and_rules(site):
    script = "echo $(sed -n 's/^nameserver //p' /run/NetworkManager/resolv.conf); ip -j rule"
    servers, rules = site.guest.run(script).splitlines()
    return servers.split(), [(rule["src"], rule["table"]) for rule in json.loads(rules) if rule["priority"] == 900]


def test_a_bridge_with_a_trunk_resolvers_and_a_route_rule(site, operator):
    site.reset()
    # With static resolvers to go back to, nmstate does not clear the copy that it leaves in ens6's profile.
    with site.lab.node(NODE) as node:
        node.apply({"dns-resolver": {"config": {"server": [GATEWAY]}}})
    site.settle()
    as_it_was = Kernel(site).outline()
    ports = [{"name": "ens5", "vlan": TRUNK}, {"name": "ens7"}]
    bridge = {"options": {"stp": {"enabled": False}}, "port": ports}
    extra = {
        "interfaces": [{"name": "br-vms", "type": "linux-bridge", "state": "up", "bridge": bridge}],
        "dns-resolver": {"config": {"server": ["10.250.0.53"], "search": ["example.com"]}},
        "route-rules": {"config": [RULE]},
    }
    network = {"name": "vms", "ethernets": [{"name": "ens6", "ipv4": pool("198.18.6")}], "extra_state": extra}
    variables = {"host_networks": [network]}

    operator.converge(variables, accept=["bridge-may-loop"])  # the two ports share VLANs
    carried = vlans_of(site)
    assert (carried["ens5"], carried["ens7"]) == ([100, 200, 201, 202], list(range(2, 4095)))
    assert resolvers_and_rules(site) == (["10.250.0.53"], [("198.18.6.0", "200")])

    bridge["port"] = [{"name": "ens5", "vlan": {"mode": "trunk", "trunk-tags": [{"id": 300}]}}]
    extra["dns-resolver"]["config"]["server"] = ["10.250.0.54"]
    del extra["route-rules"]
    operator.converge(variables)
    assert (Kernel(site).ports("br-vms"), vlans_of(site)["ens5"]) == (["ens5"], [300])
    assert resolvers_and_rules(site) == (["10.250.0.54"], [])

    operator.remove(variables)
    assert Kernel(site).outline() == as_it_was
    assert resolvers_and_rules(site) == ([GATEWAY], [])


def test_a_failed_attempt_is_rolled_back_and_previous_state_undoes_the_rest(site, operator):
    site.reset(handler="v0.84")  # which makes one attempt
    bond = {"name": "bond1", "mode": "active-backup", "ports": ["ens7", "ens8"]}
    vlan = {"parent": "bond1", "id": 200, "ipv4": pool("10.200.0")}
    route = {"to": "10.201.0.0/16", "via": "10.200.0.1", "interface": "bond1.200"}
    storage = {"name": "a-storage", "bonds": [bond], "vlans": [vlan], "routes": [route]}
    operator.apply({"host_networks": [storage]})
    before = Kernel(site)

    # The first policy goes through. In the second only the node can tell that a veth has no rings.
    edited = {**storage, "bonds": [{**bond, "mode": "balance-xor"}], "routes": []}
    rings = {"interfaces": [{"name": "ens5", "ethtool": {"ring": {"rx": 4096}}}]}
    broken = {"name": "b-rings", "ethernets": [{"name": "ens5", "mtu": 9000}], "extra_state": rings}
    result = operator.driver.network(host_networks=[edited, broken], retries=0, **PATIENT)
    assert result["failed"]
    assert "ring" in next(each["message"] for each in result["findings"] if each["code"] == "policy-failed")
    kernel = Kernel(site)
    assert (kernel.details("bond1")["mode"], kernel.links["ens5"]["mtu"]) == ("balance-xor", 1500)

    spec = result["previous_state"][NODE]
    restored = operator.driver.run("nncp", name="restore", spec=spec, accept=["policy-conflict"], patience=SECONDS)
    assert restored["ready"], restored["msg"]
    kernel = Kernel(site)
    assert (kernel.details("bond1")["mode"], kernel.outline()) == ("active-backup", before.outline())


def test_routes_on_a_nic_without_an_address(site, operator):
    site.reset(nmstate.VERSIONS[-1])
    as_it_was = Kernel(site).outline()
    routes = [
        {"to": "203.0.113.0/24", "interface": "ens6"},
        {"to": "198.19.0.0/16", "via": "203.0.113.1", "interface": "ens6"},
    ]
    variables = {"host_networks": [{"name": "site", "ethernets": [{"name": "ens6"}], "routes": routes}]}
    operator.converge(variables)
    kernel = Kernel(site)
    assert ([kernel.tables_with(route["to"]) for route in routes], kernel.addresses("ens6")) == ([[254], [254]], [])

    operator.remove(variables)
    site.settle()
    assert Kernel(site).outline() == as_it_was
