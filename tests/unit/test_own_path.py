"""A node's own path, judged by effect. A node is in 10.250.0.0/22 on br-ex, with the gateway .1 and the resolver .2."""

import pytest
from hosts import network, nm_address, nm_nic, nm_route, nm_vlan, policy
from scenario import findings
from tables import Site

from lab import kube

ONE_NODE = {kube.HOSTNAME: "wk-1"}
DIVERTS, PLUMBING = "diverts-node-traffic", "touches-ovn-plumbing"
CUSTOMISED = "primary-path-owned-by-nmstate"
SIDE = nm_nic("ens5", ipv4=nm_address("198.51.100.7"), ipv6=nm_address("2001:db8:5::7", 64))
DHCP = {"enabled": True, "dhcp": True}


def nncp(*interfaces, name="mine", selector=ONE_NODE, **state):
    return {"module": "nncp", **policy(name, *interfaces, selector=selector, **state)}


def aside(destination, **keys):
    via = "2001:db8:5::1" if ":" in destination else "198.51.100.1"
    return {**nm_route(destination, via, "ens5"), **keys}


def routed(*routes, rules=(), **options):
    state = {"routes": {"config": list(routes)}, "route-rules": {"config": list(rules)}}
    return nncp(SIDE, **{key: value for key, value in state.items() if value["config"]}, **options)


def far_site():
    """Dual-stack, with a resolver and the control plane behind the gateway."""
    site = Site()
    with site.node("wk-1") as machine:
        machine.config.dns["server"] = ["10.9.9.9", "2001:db8:9::9"]
        machine.config.links["br-ex"]["ipv6"] = {**nm_address("2001:db8:1::11", 64), "dhcp": False, "autoconf": False}
        machine.config.routes.append(nm_route("::/0", "2001:db8:1::1", "br-ex"))
    site.edit(kube.NODE, "cp-1", {"status": {"addresses": [{"type": "InternalIP", "address": "10.77.0.10"}]}})
    return site


def table(destination):
    return aside(destination, **{"table-id": 200})


TO_TABLE = {"route-table": 200, "priority": 1000}
DIVERSIONS = {
    "halves": (routed(aside("0.0.0.0/1"), aside("128.0.0.0/1")), "external networks"),
    "quarters": (routed(aside("128.0.0.0/2"), aside("192.0.0.0/2")), "external networks"),
    "ipv6-halves": (routed(aside("::/1"), aside("8000::/1")), "external networks"),
    "ipv6-global": (routed(aside("2000::/3")), "external networks"),
    "resolver": (routed(aside("10.9.0.0/16")), "resolver 10.9.9.9"),
    "ipv6-resolver": (routed(aside("2001:db8:9::/48")), "resolver 2001:db8:9::9"),
    "ipv6-gateway": (routed(aside("2001:db8:1::/120")), "gateway 2001:db8:1::1"),
    "other-node": (routed(aside("10.77.0.0/24")), "the nodes in 10.77.0.10"),
    "pods": (routed(aside("10.129.0.0/16")), "the cluster network"),
    "services": (routed(aside("172.30.0.0/24")), "the service network"),
    "blackhole": (routed({"destination": "10.9.9.9/32", "route-type": "blackhole"}), "resolver 10.9.9.9"),
    "blackholed-pods": (routed({"destination": "10.129.0.0/16", "route-type": "blackhole"}), "the cluster network"),
    "vlan-in-pod-network": (nncp(nm_vlan("ens5", 7, ipv4=nm_address("10.129.0.7"))), "the cluster network"),
    "address-among-services": (nncp(nm_nic("ens5", ipv4=nm_address("172.30.0.7", 12))), "the service network"),
    "subnet-of-resolver": (nncp(nm_nic("ens5", ipv4=nm_address("10.9.9.7"))), "resolver 10.9.9.9"),
    "lease-that-wins": (nncp(nm_nic("ens5", ipv4={**DHCP, "auto-route-metric": 10})), "leased on ens5"),
    "rule-for-all": (routed(table("0.0.0.0/0"), rules=[{"family": "ipv4", **TO_TABLE}]), "gateway 10.250.0.1"),
    "rule-from-node": (routed(table("0.0.0.0/0"), rules=[{"ip-from": "10.250.0.0/22", **TO_TABLE}]), "rule from"),
    "rule-to-pods": (routed(table("10.0.0.0/8"), rules=[{"ip-to": "10.128.0.0/9", **TO_TABLE}]), "cluster network"),
    "rule-that-drops": (routed(rules=[{"ip-to": "172.30.0.0/16", "action": "blackhole"}]), "the service network"),
}


@pytest.mark.parametrize(("options", "name"), DIVERSIONS.values(), ids=DIVERSIONS)
def test_a_diversion_is_refused_until_it_is_accepted(options, name):
    site = far_site()
    result = site.run(check_mode=True, **options)
    assert result["failed"]
    assert name in " ".join(found["message"] for found in findings(result, DIVERTS))
    site.allows(**options, accept=[DIVERTS])


TO_MAIN = {"ip-to": "172.30.0.0/16", "route-table": 254, "priority": 900}
HARMLESS = {
    "elsewhere": routed(aside("203.0.113.0/24"), aside("2001:db8:77::/48")),
    "wider-than-ovns-route": routed(aside("172.16.0.0/12")),
    "wider-than-the-node-network": routed(aside("10.248.0.0/13")),
    "table-without-a-rule": routed(table("0.0.0.0/0")),
    "source-routing": routed(table("0.0.0.0/0"), rules=[{"ip-from": "198.51.100.7/32", **TO_TABLE}]),
    "marked": routed(table("0.0.0.0/0"), rules=[{"family": "ipv4", "fwmark": 7, **TO_TABLE}]),
    "after-main": routed(table("0.0.0.0/0"), rules=[{"family": "ipv4", **TO_TABLE, "priority": 40000}]),
    "main-first": routed(table("0.0.0.0/0"), rules=[TO_MAIN, {"ip-to": "172.16.0.0/12", **TO_TABLE}]),
    "lease-without-gateway": nncp(nm_nic("ens5", ipv4={**DHCP, "auto-gateway": False})),
    "lease-without-routes": nncp(nm_nic("ens5", ipv4={**DHCP, "auto-routes": False})),
    "in-a-vrf": nncp(
        {"name": "side", "type": "vrf", "state": "up", "vrf": {"port": ["ens5"], "route-table-id": 200}},
        nm_nic("ens5", ipv4=nm_address("10.129.0.7")),
    ),
    "search-domains": nncp(**{"dns-resolver": {"config": {"search": ["example.com"]}}}),
    "physnet-restated": nncp(ovn={"bridge-mappings": [{"localnet": "physnet", "bridge": "br-ex"}]}),
    "own-external-id": nncp(**{"ovs-db": {"external_ids": {"rack": "a"}}}),
    "ignored": nncp(SIDE, {"name": "ens3", "state": "ignore"}, {"name": "br-int", "state": "ignore"}),
}


@pytest.mark.parametrize("options", HARMLESS.values(), ids=HARMLESS)
def test_what_leaves_the_nodes_traffic_alone_passes(options):
    far_site().allows(**options, sparing=["second-default-route"])


def test_routes_of_several_policies_add_up():
    site = Site()
    site.changes(**routed(aside("128.0.0.0/2")))
    site.refuses(DIVERTS, **nncp(name="more", routes={"config": [aside("192.0.0.0/2")]}), naming=["192.0.0.0/2"])


def test_a_route_is_judged_by_the_rules_of_other_policies():
    site = Site()
    site.by_hand(policy("theirs", **{"route-rules": {"config": [{"family": "ipv4", **TO_TABLE}]}}))
    site.refuses(DIVERTS, **routed(table("10.0.0.0/8")), naming=["gateway"])


def test_what_was_accepted_once_stands_in_the_way_of_no_rerun_edit_or_removal():
    site, halves = Site(), (aside("0.0.0.0/1"), aside("128.0.0.0/1"))
    site.changes(**routed(*halves), accept=[DIVERTS])
    assert not site.succeeds(**routed(*halves))["changed"]
    site.changes(**nncp({**SIDE, "mtu": 1400}, routes={"config": list(halves)}))
    site.allows(**nncp(nm_nic("ens6", ipv4=nm_address("203.0.113.7")), name="later"))
    site.changes(module="nncp", name="mine", state="absent")


def test_the_removal_of_the_route_to_a_resolver():
    site = far_site()
    site.edit_node("wk-1", SIDE, routes={"config": [aside("10.9.0.0/16")]})
    removal = nncp(routes={"config": [{"next-hop-interface": "ens5", "state": "absent"}]})
    site.refuses(DIVERTS, **removal, naming=["removal", "10.9.9.9"])


@pytest.mark.parametrize("family", ["ipv4", "ipv6"])
def test_a_leased_gateway_is_a_second_default_route_however_the_nic_is_picked(family):
    site = Site()
    picked = {"identifier": "mac-address", "mac-address": site.link("ens5")["mac-address"]}
    site.warns("second-default-route", **nncp(nm_nic("side", **picked, **{family: DHCP})), naming=["ens5", family])


@pytest.mark.parametrize("config", [{}, {"server": []}])
def test_resolvers_may_be_purged_only_where_a_lease_brings_some(config):
    site, purge = Site(), nncp(**{"dns-resolver": {"config": config}})
    site.refuses("resolvers-removed", **purge, naming=["10.250.0.2"], nodes=["wk-1"])
    with site.node("wk-1") as machine:
        machine.config.links["br-ex"]["ipv4"].update({"dhcp": True, "auto-dns": True})
    site.allows(**purge, sparing=["resolvers-replaced"])


def ovs_bridge(name, *ports, **keys):
    bridge = {"port": [{"name": port} for port in ports], **keys}
    return {"name": name, "type": "ovs-bridge", "state": "up", "bridge": bridge}


PLUMBING_CHANGES = {
    "physnet-removed": (nncp(ovn={"bridge-mappings": [{"localnet": "physnet", "state": "absent"}]}), "physnet"),
    "physnet-moved": (
        nncp(ovs_bridge("br-vm", "ens5"), ovn={"bridge-mappings": [{"localnet": "physnet", "bridge": "br-vm"}]}),
        "physnet",
    ),
    "br-int-removed": (nncp({"name": "br-int", "state": "absent"}), "br-int"),
    "port-for-br-int": (nncp(nm_nic("ens5", controller="br-int")), "br-int"),
    "tunnel-down": (nncp({"name": "genev_sys_6081", "state": "down"}), "genev_sys_6081"),
    "management-port-taken": (nncp(ovs_bridge("br-vm", "ovn-k8s-mp0")), "ovn-k8s-mp0"),
    "external-ids-purged": (nncp(**{"ovs-db": {"external_ids": {}}}), "every external id"),
    "tunnel-address": (nncp(**{"ovs-db": {"external_ids": {"ovn-encap-ip": "192.0.2.1"}}}), "ovn-encap-ip"),
}


@pytest.mark.parametrize(("options", "name"), PLUMBING_CHANGES.values(), ids=PLUMBING_CHANGES)
def test_what_ovn_needs_is_not_changed(options, name):
    Site().refuses(PLUMBING, **options, naming=[name])


def test_a_macvlan_may_share_the_primary_nic_but_not_take_it():
    def macvlan(mode):
        return nncp({"name": "mv0", "type": "mac-vlan", "mac-vlan": {"base-iface": "ens3", "mode": mode}})

    Site().allows(**macvlan("bridge"))
    Site().refuses("touches-primary-path", **macvlan("passthru"), naming=["ens3"])


def customised(workers=("wk-1",)):
    site = Site(workers=workers)
    for name in workers:
        with site.node(name) as machine:
            for link in ("br-ex", "ens3"):
                del machine.config.links[link]["profile-name"]
    return site


@pytest.mark.parametrize(
    "options",
    [
        {"host_networks": [network(routes=[{"to": "203.0.113.0/24", "via": "10.250.0.5", "interface": "br-ex"}])]},
        nncp(routes={"config": [nm_route("203.0.113.0/24", "10.250.0.5", "br-ex")]}),
    ],
    ids=["variables", "nncp"],
)
def test_a_static_route_by_br_ex(options):
    code = "route-on-generated-br-ex"
    Site().refuses(code, **options, naming=["wk-1", "br-ex", "203.0.113.0/24"])
    Site().allows(**options, accept=[code])
    customised().allows(**options, sparing=[code])


def br_ex(nic=None, ports=("ens3", "br-ex"), address="10.250.0.11", **keys):
    addresses = [{"ip": address, "prefix-length": 22}, {"ip": "169.254.0.2", "prefix-length": 17}]
    ipv4 = {"enabled": True, "dhcp": False, "address": addresses}
    port = {"name": "br-ex", "type": "ovs-interface", "state": "up", "copy-mac-from": "ens3", "ipv4": ipv4, **keys}
    return nncp(nm_nic("ens3", ipv4={"enabled": False}, **(nic or {})), ovs_bridge("br-ex", *ports), port)


def test_a_customised_br_ex_is_restated():
    customised().allows(**br_ex(), sparing=[CUSTOMISED])
    Site().refuses("touches-primary-path", **br_ex(), accept=[CUSTOMISED])


@pytest.mark.parametrize(
    "options",
    [
        br_ex(nic={"ethtool": {"ring": {"rx": 4096}}}),
        br_ex(nic={"ethernet": {"sr-iov": {"total-vfs": 2}}}),
        br_ex(mtu=1450),
        br_ex(**{"copy-mac-from": "ens5"}),
    ],
    ids=["ring", "functions", "mtu", "mac"],
)
def test_a_change_to_a_customised_br_ex_can_be_accepted(options):
    customised().refuses(CUSTOMISED, **options, nodes=["wk-1"])
    customised().allows(**options, accept=[CUSTOMISED])


@pytest.mark.parametrize(
    "options",
    [
        br_ex(address="10.250.0.99"),
        br_ex(ipv4=DHCP),
        br_ex(ipv4={"enabled": False}),
        br_ex(ports=["br-ex"]),
        br_ex(ports=["ens3"]),
        br_ex(nic={"state": "down"}),
        br_ex(nic={"controller": ""}),
    ],
    ids=["address", "dhcp", "no-ip", "no-cable", "no-internal-port", "down", "detached"],
)
def test_a_customised_br_ex_keeps_its_address_and_its_cable(options):
    customised().refuses("touches-primary-path", **options, accept=[CUSTOMISED])


def test_a_customised_br_ex_changes_one_node_at_a_time():
    site = customised(["wk-1", "wk-2"])
    options = {"module": "nncp", "accept": [CUSTOMISED], **policy("ring", nm_nic("ens3", ethtool={"ring": {"rx": 64}}))}
    options["spec"]["maxUnavailable"] = "50%"
    site.refuses("touches-primary-path", **options, naming=["maxUnavailable"])
    options["spec"]["maxUnavailable"] = 1
    site.allows(**options)


def test_one_address_for_all_nodes_under_extra_state():
    def addressed(entry):
        return {"host_networks": [network(extra_state={"interfaces": [{**entry, "ipv4": SIDE["ipv4"]}]})]}

    site, code = Site(workers=["wk-1", "wk-2"]), "address-on-several-nodes"
    site.refuses(code, **addressed(nm_vlan("ens5", 7)), naming=["198.51.100.7", "ens5.7"], nodes=["wk-1", "wk-2"])
    site.allows(**addressed({"name": "br-pods", "type": "linux-bridge", "state": "up", "bridge": {"port": []}}))
    Site().allows(**addressed(nm_vlan("ens5", 7)))
    site.changes(**addressed(nm_vlan("ens5", 7)), accept=[code])
    site.allows(**addressed(nm_vlan("ens5", 7, mtu=1400)), sparing=[code])


def test_the_clusters_ranges_are_read_only_for_a_write(monkeypatch):
    site, asked = Site(), []
    site.changes(**routed(aside("203.0.113.0/24")))
    answer = Site.__call__
    monkeypatch.setattr(Site, "__call__", lambda *request: asked.append(request[2]) or answer(*request))
    site.succeeds(**routed(aside("203.0.113.0/24")))
    assert asked
    assert not [url for url in asked if "openshift.io" in url]
