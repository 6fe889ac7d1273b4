"""What the node had before us, and what another tool adds, through the real nmstate."""

import json

from guestlab.site import GATEWAY, NODE
from lab import kube

from .operating import PATIENT, Kernel, pool

LINK = "bond1.40"
# As keepalived adds them, and as OVN-Kubernetes adds an egress IP.
FLOATING = {"10.40.0.200/32": "", "10.40.0.201/32": "proto 85", "fd00:40::200/128": "nodad"}
BOND = {"name": "bond1", "mode": "active-backup", "ports": ["ens7", "ens8"]}
V6 = {"subnet": "fd00:40::/64", "pool": "fd00:40::10-fd00:40::20"}
VLAN = {"parent": "bond1", "id": 40, "ipv4": pool("10.40.0"), "ipv6": V6}
ROUTE = {"to": "10.9.0.0/16", "via": "10.40.0.1", "interface": LINK}
EDGE = {"name": "edge", "bonds": [BOND], "vlans": [VLAN], "routes": [ROUTE]}


def backup(mtu):
    return {"name": "backup", "ethernets": [{"name": "ens6", "mtu": mtu}]}


def add_floating(site):
    with site.lab.node(NODE):
        site.guest.run("; ".join(f"ip address replace {each} dev {LINK} {flags}" for each, flags in FLOATING.items()))
    site.settle()


def floating(site):
    """Those that the kernel has, and those that a profile has."""
    profiles = site.guest.run("cat /etc/NetworkManager/system-connections/*")
    in_kernel = [address for address in FLOATING if address in Kernel(site).addresses(LINK)]
    return in_kernel, [address for address in FLOATING if address in profiles]


def refusal(operator, code, **variables):
    result = operator.driver.network(**variables, **PATIENT)
    assert (result["failed"], result["changed"]) == (True, False)
    return next(finding["message"] for finding in result["findings"] if finding["code"] == code)


def test_floating_addresses_outlast_other_changes_and_an_edit_of_their_interface_is_refused(site, operator):
    site.reset()
    operator.apply({"host_networks": [EDGE, backup(1500)]}, layout="per_network")
    add_floating(site)
    kept = (list(FLOATING), [])

    operator.apply({"host_networks": [EDGE, backup(1500)]}, layout="per_node")
    assert (len(site.lab.client.items(kube.NNCP)), floating(site)) == (1, kept)

    wider = {**EDGE, "vlans": [VLAN, {"parent": "bond1", "id": 41}]}
    operator.converge({"host_networks": [wider, backup(1400)]}, layout="per_node")
    kernel = Kernel(site)
    assert ("bond1.41" in kernel.links, kernel.links["ens6"]["mtu"], floating(site)) == (True, 1400, kept)
    assert kernel.tables_with(ROUTE["to"]) == [254]

    edited = {"host_networks": [{**wider, "vlans": [{**VLAN, "mtu": 1400}]}, backup(1400)], "layout": "per_node"}
    message = refusal(operator, "floating-address-at-risk", **edited)
    assert all(address in message for address in FLOATING)
    assert floating(site) == kept

    # The refusal has a cause: nmstate does drop them.
    operator.apply(edited, accept=["floating-address-at-risk"])
    assert floating(site) == ([], [])


def test_nmstate_saves_them_in_the_profile_for_a_route_alone(site, operator):
    site.reset()
    operator.apply({"host_networks": [EDGE]})
    add_floating(site)
    route = {"destination": ROUTE["to"], "next-hop-address": ROUTE["via"], "next-hop-interface": LINK}
    site.node.tool.apply({"routes": {"config": [route]}})
    assert {"10.40.0.200/32", "fd00:40::200/128"} <= set(floating(site)[1])


def test_a_removal_after_a_deletion_by_hand_gives_back_resolvers_and_leaves_the_nodes_own_rule(site, operator):
    site.reset()
    own = {"name": "ens6", "type": "ethernet", "state": "up"}
    own["ipv4"] = {"enabled": True, "address": [{"ip": "198.18.6.5", "prefix-length": 24}]}
    route = {
        "destination": "0.0.0.0/0",
        "next-hop-address": "198.18.6.1",
        "next-hop-interface": "ens6",
        "table-id": 200,
    }
    rule = {"ip-from": "198.18.6.0/24", "route-table": 200, "priority": 900}
    with site.lab.node(NODE) as node:
        node.apply({"interfaces": [own], "routes": {"config": [route]}, "route-rules": {"config": [rule]}})
        node.apply({"dns-resolver": {"config": {"server": [GATEWAY]}}})
    site.settle()
    as_it_was = Kernel(site).outline()

    rules = [{"from": rule["ip-from"], "table": 200, "priority": 900}]
    edge = {**EDGE, "route_rules": rules, "dns": {"servers": [GATEWAY, "10.250.0.53"]}}
    operator.apply({"host_networks": [edge]})
    (policy,) = site.lab.client.items(kube.NNCP)
    site.lab.client.delete(kube.NNCP, kube.name_of(policy))
    site.settle()

    assert rule["ip-from"] in refusal(operator, "rule-origin-unknown", state="absent", remove=["edge"])
    operator.apply({"host_networks": [{**edge, "state": "absent"}, {"name": "rules", "route_rules": rules}]})
    script = "echo $(sed -n 's/^nameserver //p' /run/NetworkManager/resolv.conf); ip -j rule"
    servers, kernel_rules = site.guest.run(script).splitlines()
    assert (Kernel(site).outline(), servers) == (as_it_was, GATEWAY)
    assert 900 in [each["priority"] for each in json.loads(kernel_rules)]
