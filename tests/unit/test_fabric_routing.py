"""The playbook fabric: VRFs, routed interfaces and BGP."""

import json

from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import MODULES
from ansible_collections.day2net.cluster.plugins.module_utils._commands.rendering import render
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from ansible_collections.day2net.cluster.plugins.module_utils._topology.switch import Bfd, Switching
from fabric_site import INCOMPLETE, A, B, Cabled, Written, pair, peer, tenant, trunk
from scenario import WORKER
from tables import Site
from tenants import evpn, jade

from golden import variables as recorded
from lab import kube

RENDER = {"nodes": {"wk-1": WORKER}, "output_dir": "."}


def on_bond(*tenants, **options):
    return Cabled().written(host_networks=[trunk()], vrf_lite=list(tenants), **options)


def on_nic(*peers, workers=("wk-1", "wk-2"), switches=None, **keys):
    return Cabled(workers).written(switches or pair(), vrf_lite=[tenant(*peers, interface="ens5", **keys)])


def test_each_leaf_gets_its_peer_and_listens_on_the_subnet():
    timers = {"receive_interval": 100, "transmit_interval": 200}
    written = on_bond(tenant(peer(switch=A, bfd=timers, hold_time=9), peer(2, switch=B.upper(), asn=64514)))
    (interface,), (group,) = written[A].routed, written[A].groups
    assert (interface.vlan, interface.vrf, interface.ipv4, interface.mtu) == (110, "amber", ("192.0.2.1/24",), 9000)
    assert (group.remote_asn, group.listen_ranges, group.accepts) == (64512, ("192.0.2.0/24",), ("10.10.0.0/16",))
    assert (group.bfd, group.keepalive_time, group.hold_time) == (Bfd(transmit=100, receive=200), 3, 9)
    assert (written[A].asn, written[B].asn, written[B].routed[0].ipv4) == (64513, 64514, ("192.0.2.2/24",))


def test_a_peer_goes_to_the_one_switch_that_its_uplink_reaches():
    written = on_nic(peer())
    assert (written[A].vrfs, written[B].vrfs, written.findings) == (("amber",), (), [])


def test_a_peer_on_two_switches_needs_a_name_that_exists():
    assert f"reaches {A}, {B}" in on_bond(tenant(peer())).refusal("peer-switch-unknown")
    assert "leaf-z" in on_bond(tenant(peer(switch="leaf-z"))).refusal("peer-switch-unknown")


def test_the_peering_remembers_a_switch_for_those_who_cannot_read_the_record():
    site = Cabled(["wk-1"])
    routes = [{"to": "198.51.100.0/24", "via": "192.0.2.254"}]
    amber = tenant(peer(address="198.51.100.1", multihop=True, switch=A), interface="ens5", routes=routes)
    before = site.written(vrf_lite=[amber]).files
    rendered, _findings = render(read_options({"vrf_lite": [amber], **RENDER}, MODULES["render"]), [])
    kinds = {kind.kind: kind for kind in (kube.NAMESPACE, kube.CUDN, kube.NNCP, kube.FRR_CONFIG, kube.RA)}
    for manifest in (manifest for manifests in rendered.values() for manifest in manifests):
        metadata = manifest["metadata"]
        names = (metadata["name"], metadata.get("namespace", ""), metadata.get("labels"), metadata.get("annotations"))
        site.add(kinds[manifest["kind"]], *names, spec=manifest.get("spec", {}))
    assert site.written().files == before


def test_no_password_is_written():
    written = on_nic(peer(password="hunter2"))
    assert "hunter2" not in json.dumps([written.files, written.result])
    assert "amber-v4 needs the password" in written.files[f"{A}.cfg"]


def test_each_ip_family_has_its_own_group():
    ipv6 = {"subnet": "2001:db8::/64", "pool": "2001:db8::10-2001:db8::99"}
    subnets = ("10.10.0.0/16", "fd00:10::/48")
    switch = on_nic(peer(), peer(address="2001:db8::1"), ipv6=ipv6, subnets=subnets)[A]
    assert (switch.routed[0].ipv4, switch.routed[0].ipv6) == (("192.0.2.1/24",), ("2001:db8::1/64",))
    assert [(group.listen_ranges, group.accepts) for group in switch.groups] == [
        (("192.0.2.0/24",), ("10.10.0.0/16",)),
        (("2001:db8::/64",), ("fd00:10::/48",)),
    ]


def test_unnumbered_peers_each_get_a_routed_port():
    switch = on_nic({"unnumbered": True, "asn": 64513}, vlan=None, ipv4=None)[A]
    assert [(interface.port, interface.link_local) for interface in switch.groups[0].interfaces] == [
        ("Ethernet1", True),
        ("Ethernet2", True),
    ]
    assert [port.switching for port in switch.ports] == [None, None]


def test_an_untagged_uplink_is_a_routed_port_for_one_node_and_needs_a_vlan_for_more():
    assert on_nic(peer(), vlan=None, workers=["wk-1"])[A].routed[0].port == "Ethernet1"
    written = on_nic(peer(), vlan=None)
    assert (written[A].routed, "untagged uplink" in written.messages(INCOMPLETE)) == ((), True)
    written = on_nic(peer(), vlan=None, switches=pair(untagged_vlans={"amber": 110}))
    assert (written[A].routed[0].vlan, written[A].ports[1].switching) == (110, Switching((), "access", 110))
    assert written.findings == []


def test_an_as_number_that_the_peer_does_not_give_comes_from_the_switch():
    assert on_nic(peer(asn="internal"))[A].asn == 64512
    assert "AS number" in on_nic(peer(asn="external")).messages(INCOMPLETE)
    assert on_nic(peer(asn="external"), switches=pair(asn=64600))[A].groups[0].local_asn == 64600


def test_the_gateway_to_a_multihop_peer_is_on_the_switch_and_the_peer_is_not():
    routes = [{"to": "198.51.100.0/24", "via": "192.0.2.254"}]
    written = on_nic(peer(address="198.51.100.1", multihop=True), routes=routes)
    assert (written[A].routed[0].ipv4, written[A].groups) == (("192.0.2.254/24",), ())
    written = on_nic(peer(address="198.51.100.1", multihop=True, switch=A), routes=routes)
    assert (written[A].routed[0].ipv4, written[A].groups[0].listen_ranges) == (("192.0.2.254/24",), ("192.0.2.0/24",))


def test_a_gateway_beside_a_peer_is_not_taken_from_the_device_that_has_it():
    written = on_nic(peer(), routes=[{"to": "198.51.100.0/24", "via": "192.0.2.254"}])
    assert written[A].routed[0].ipv4 == ("192.0.2.1/24",)
    assert "192.0.2.254" in " ".join(written[A].notes)


def test_one_vlan_cannot_be_in_two_vrfs():
    site = Cabled(["wk-1"])
    site.cable("wk-1", "ens7", A, "Ethernet7")
    teal = tenant(name="teal", subnets=["10.20.0.0/16"], interface="ens7")
    written = site.written(vrf_lite=[tenant(interface="ens5"), teal])
    assert "VLAN 110 would be in the VRFs amber and teal" in written.refusal("switch-routing-conflict")


def test_a_tenant_never_enters_a_management_vrf():
    written = on_nic(peer(), name="management")
    assert (written[A].vrfs, "management VRF" in written.messages(INCOMPLETE)) == ((), True)


def test_evpn_has_the_underlay_in_the_default_vrf_and_a_table_of_vnis():
    written = Cabled().written([{"name": B, "platform": "eos", "untagged_vlans": {"fabric": 60}}], evpn=evpn(jade()))
    switch = written[B]
    (group,) = switch.groups
    assert (group.vrf, group.evpn, group.sends_default, group.accepts) == ("", True, False, ("198.51.100.0/24",))
    assert (switch.vrfs, switch.routed[0].vlan) == ((), 60)
    assert [(vni.layer, vni.vni, vni.route_target) for vni in switch.vnis] == [
        (2, 10300, "59905:10300"),
        (3, 50300, "59905:50300"),
    ]


def applied(**options):
    """The recorded site, whose tenants are really there, with every worker's ens7 and ens8 on one switch."""
    site = Site.applied()
    nics = [f"{node}/{nic}" for _, node in site.objects[kube.NODE] for nic in ("ens7", "ens8")]
    ports = {f"Ethernet{number}": nic for number, nic in enumerate(nics, start=1)}
    return Written(site, switches=[{"name": A, "platform": "eos", "ports": ports}], **options)


def test_a_removed_tenant_leaves_its_routing_unused():
    assert applied().unused(A) is None
    unused = applied(remove=["amber"]).unused(A)
    assert ({own.vrf for own in unused.routed}, {group.vrf for group in unused.groups}) == ({"amber"}, {"amber"})


def moved(**keys):
    uplink = {**recorded.AMBER["uplinks"][0], **keys}
    return applied(vrf_lite=[{**recorded.AMBER, "uplinks": [uplink]}]).unused(A)


def test_a_renumbered_uplink_loses_only_its_old_address_and_range():
    pool = {"subnet": "10.99.0.0/24", "pool": "10.99.0.10-10.99.0.99"}
    unused = moved(ipv4=pool, peers=[peer(address="10.99.0.1")], routes=[])
    assert (unused.routed, unused.groups) == ((), ())
    assert (unused.addresses[0].ipv4, unused.ranges[0].listen_ranges) == (("192.0.2.1/24",), ("192.0.2.0/24",))


def test_routing_that_is_only_withheld_is_not_unused():
    unused = moved(peers=[peer(asn="external")])
    assert unused is None
