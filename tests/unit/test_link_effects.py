"""The plan says of each edit whether the link stays up, and the findings about workloads agree with it."""

import pytest
from hosts import NFS, ROUTE, bond, network, nm_nic, storage, vlan
from scenario import findings
from tables import Site

from lab import kube

UP, BOUNCED, UNSURE, INTERRUPTED, DOWN = "stays-up", "reactivated", "may-be-reactivated", "interrupted", "goes-down"
RIDERS, CUTS = "change-has-riders", "cuts-workloads"
OTHER_POOL = {"subnet": "10.200.0.0/24", "nodes": {"wk-1": "10.200.0.50"}}


def site_with(before, manager=None, nmstate=None, workers=("wk-1",)):
    site = Site(workers=workers)
    with site.node("wk-1") as machine:
        machine.add_infiniband_port("ib0")
    site.changes(host_networks=[before])
    versions = {"hostNetworkManagerVersion": manager, **({"handlerNmstateVersion": nmstate} if nmstate else {})}
    site.edit(kube.NNS, "wk-1", {"status": versions})
    return site


def effects(result):
    links = [link for entry in result["plan"] for link in entry.get("links", [])]
    return {link["name"]: " ".join(filter(None, [link["effect"], link["cause"]])) for link in links}


def bonded(**keys):
    return storage(bonds=[bond(**keys)])


def bridged(kind="linux", **keys):
    return network(bridges=[{"name": "br-vm", "type": kind, "ports": ["ens7"], **keys}])


def nic(**keys):
    return network(ethernets=[{"name": "ens5", **keys}])


def stating(base, name, **keys):
    return {**base, "extra_state": {"interfaces": [{"name": name, **keys}]}}


def vrf(table):
    return network(vrfs=[{"name": "backup", "table": table, "ports": ["ens5"]}])


def functions(**settings):
    return stating(nic(vfs=2), "ens5", ethernet={"sr-iov": {"vfs": [{"id": 0, **settings}]}})


def secured(password):
    return stating(nic(), "ens5", **{"802.1x": {"identity": "node", "password": password}})


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (bonded(), bonded(options={"miimon": 50, "xmit_hash_policy": "layer3+4"}), {"bond1": UP}),
        (bonded(), bonded(options={"lacp_rate": "fast"}), {"bond1": f"{BOUNCED} lacp_rate"}),
        (bonded(options={"lacp_rate": "fast"}), bonded(), {"bond1": f"{BOUNCED} lacp_rate"}),
        (bonded(), bonded(mode="active-backup"), {"bond1": f"{BOUNCED} mode"}),
        (bonded(), bonded(options={"all_slaves_active": 1}), {"bond1": f"{UNSURE} all_slaves_active"}),
        (bonded(), bonded(ports=["ens5"]), {"bond1": f"{UP} ports", "ens6": f"{BOUNCED} controller"}),
        (bonded(), bonded(mtu=9000), dict.fromkeys(("ens5", "ens6", "bond1", "storage.200"), f"{UP} mtu")),
        (storage(), storage(vlans=[vlan(ipv4=OTHER_POOL)]), {"storage.200": f"{UP} address"}),
        (storage(), storage(vlans=[vlan(ipv4=NFS, id=201)]), {"storage.200": f"{BOUNCED} id"}),
        (storage(), storage(routes=[ROUTE, {**ROUTE, "to": "10.202.0.0/16"}]), {"storage.200": UP}),
        (storage(), storage(vlans=[vlan(ipv4=NFS), vlan(name=None, id=7)]), {}),
        (storage(), storage(vlans=None, routes=None), {"storage.200": DOWN}),
        (
            storage(),
            storage(bonds=[bond(mode="active-backup")], vlans=[vlan(ipv4=OTHER_POOL)]),
            {"bond1": f"{BOUNCED} mode", "storage.200": f"{INTERRUPTED} bond1"},
        ),
        (nic(), nic(lldp=True), {"ens5": UP}),
        (nic(vfs=2), nic(vfs=4), {"ens5": f"{BOUNCED} total-vfs"}),
        (nic(), stating(nic(), "ens5", description="uplink"), {"ens5": UP}),
        (nic(), stating(nic(), "ens5", ethtool={"ring": {"rx": 512}}), {"ens5": f"{BOUNCED} ethtool"}),
        (nic(), stating(nic(), "ens5", **{"mac-address": "02:00:00:00:00:09"}), {"ens5": f"{BOUNCED} mac-address"}),
        (secured("one"), secured("two"), {"ens5": f"{BOUNCED} 802.1x"}),
        (secured("one"), {**secured("one"), **nic(lldp=True)}, {"ens5": UP}),
        (bridged(), bridged(stp=True, multicast_snooping=False, ipv4=NFS), {"br-vm": UP}),
        (vrf(200), vrf(201), {"backup": f"{BOUNCED} route-table-id"}),
        (
            network(infinibands=[{"name": "ib0"}]),
            network(infinibands=[{"name": "ib0", "mode": "connected"}]),
            {"ib0": f"{BOUNCED} mode"},
        ),
    ],
)
def test_on_any_version(before, after, expected):
    assert effects(site_with(before).allows(host_networks=[after])) == expected


@pytest.mark.parametrize(
    ("before", "after", "link", "cause", "old", "new"),
    [
        (storage(), storage(routes=None), "storage.200", "a route", "1.50.2", "1.52.0"),
        (bridged(vlans=[7]), bridged(vlans=[7, 8]), "ens7", "vlan", "1.52.0", "1.54.0"),
        (bridged("ovs"), bridged("ovs", stp=True), "br-vm", "options", "1.52.0", "1.54.1-2.el9"),
        (functions(trust=False), functions(trust=True), "ens5", "vfs", "1.54.0", "1.56.0"),
    ],
)
def test_by_the_version_of_network_manager(before, after, link, cause, old, new):
    site = site_with(before)
    for version, expected in [(old, f"{BOUNCED} {cause}"), (new, UP), (None, f"{UNSURE} {cause}")]:
        site.edit(kube.NNS, "wk-1", {"status": {"hostNetworkManagerVersion": version}})
        assert effects(site.allows(host_networks=[after]))[link] == expected


def test_an_old_nmstate_reactivates_for_a_route_whatever_manager_it_has():
    site = site_with(storage(), manager="1.54.0", nmstate="2.2.39")
    assert effects(site.allows(host_networks=[storage(routes=None)])) == {"storage.200": f"{BOUNCED} a route"}


def test_mending_drift_has_its_effect_too():
    site = site_with(nic(vfs=2))
    site.edit_node("wk-1", nm_nic("ens5", ethernet={"sr-iov": {"total-vfs": 1}}))
    assert effects(site.allows(host_networks=[nic(vfs=2)])) == {"ens5": f"{BOUNCED} total-vfs"}


def test_a_profile_may_change_although_the_card_has_the_value():
    site = site_with(nic())
    site.edit_link("wk-1", "ens5", {"ethernet": {"sr-iov": {"total-vfs": 2}}})
    assert effects(site.allows(host_networks=[nic(vfs=2)])) == {"ens5": f"{UNSURE} total-vfs"}


def test_the_printed_lines_group_alike_nodes():
    site = site_with(bridged(vlans=[7]), manager="1.54.0", workers=["wk-1", "wk-2", "wk-3"])
    lines = site.allows(host_networks=[bridged(vlans=[7, 8])])["progress"]
    assert [line.partition("Plan for storage: ")[2] for line in lines if " on wk" in line] == [
        "br-vm, ens7 will stay up on wk-1",
        "br-vm will be interrupted on wk-2, wk-3, with ens7",
        "ens7 may be reactivated on wk-2, wk-3, for a change of vlan",
    ]


ROUTED = {**bridged(ipv4=NFS), "routes": [{**ROUTE, "interface": "br-vm"}]}


@pytest.mark.parametrize(
    ("before", "after", "manager", "codes"),
    [
        (bridged(), bridged(multicast_snooping=False, ipv4=NFS), "1.52.0", []),
        (bridged(vlans=[7]), bridged(vlans=[7, 8]), "1.54.0", []),
        (bridged(vlans=[7]), bridged(vlans=[7, 8]), "1.52.0", [RIDERS]),
        (bridged(vlans=[7]), bridged(vlans=[8]), "1.54.0", [CUTS]),
        (ROUTED, bridged(ipv4=NFS), "1.52.0", []),
        (ROUTED, bridged(ipv4=NFS), None, [CUTS]),
        (ROUTED, bridged(ipv4=NFS), "1.48.10", [CUTS]),
    ],
)
def test_a_vm_on_a_bridge_is_named_only_where_it_feels_the_edit(before, after, manager, codes):
    site = site_with(before, manager)
    site.add_attachment("vms/dmz", "bridge", bridge="br-vm", vlan=7)
    site.add_vm("vms", "ledger", "dmz")
    result = site.run(check_mode=True, host_networks=[after])
    assert [found["code"] for found in result["findings"] if "vms/ledger" in found["message"]] == codes


def test_a_vlan_is_not_warned_of_an_edit_that_its_bond_takes_live():
    site = site_with(storage())
    assert findings(site.allows(host_networks=[bonded(options={"miimon": 50})]), RIDERS) == []
    site.warns(RIDERS, host_networks=[bonded(options={"lacp_rate": "fast"})], naming=["storage.200"])
