"""Peering edits that would take every BGP session from a node that runs a tenant's pods."""

import pytest
from tables import Site

from golden import variables
from lab import kube

CUTS = "cuts-workloads"


def tenant_with_a_pod(name):
    site = Site.applied()
    namespace = next(namespace for namespace, network_name in site.objects[kube.NAD] if network_name == name)
    site.add_pod(namespace, "web")
    return site


def with_peers(uplink, **changes):
    return {**uplink, "peers": [{**peer, **changes} for peer in uplink["peers"]]}


def amber_with(**changes):
    uplinks = [with_peers(uplink, **changes) for uplink in variables.AMBER["uplinks"]]
    return {"vrf_lite": [{**variables.AMBER, "uplinks": uplinks}], "partial": True}


@pytest.mark.parametrize("edit", [{"password": "correct-h0rse"}, {"address": "192.0.2.2"}], ids=str)
def test_a_node_with_pods_does_not_lose_every_session_at_once(edit):
    site = tenant_with_a_pod("amber")
    site.refuses(CUTS, **amber_with(**edit), naming=["amber", "BGP session", "web on wk-1"], nodes=["wk-1"])
    site.warns(CUTS, **amber_with(**edit), accept=[CUTS])
    site.edit(kube.POD, "web", None)
    site.allows(**amber_with(**edit), sparing=[CUTS])


def test_the_same_holds_for_the_evpn_underlay():
    uplinks = [with_peers(uplink, password="correct-h0rse") for uplink in variables.EVPN["uplinks"]]
    site = tenant_with_a_pod("jade")
    site.refuses(CUTS, evpn={**variables.EVPN, "uplinks": uplinks}, naming=["jade", "BGP session"])


def test_one_leaf_of_two_may_restart():
    first, second = variables.TEAL["uplinks"]
    teal = {**variables.TEAL, "uplinks": [first, with_peers(second, password="correct-h0rse")]}
    tenant_with_a_pod("teal").allows(vrf_lite=[teal], partial=True, sparing=[CUTS])


def test_sessions_that_are_down_can_be_repaired():
    site = tenant_with_a_pod("amber")
    for session in site.objects[kube.BGP_SESSION].values():
        session["status"]["bgpStatus"] = "Active"
    site.allows(**amber_with(password="correct-h0rse"), sparing=[CUTS])


def test_an_edit_that_withdraws_the_routes_needs_one_acceptance():
    tenant_with_a_pod("amber").allows(**amber_with(asn=64999), accept=["routes-withdrawn"], sparing=[CUTS])


def test_a_drain_does_not_excuse_it():
    tenant_with_a_pod("amber").refuses(CUTS, **amber_with(password="correct-h0rse"), drain=True)


def test_a_new_peer_can_be_added_beside_the_old():
    uplinks = [
        {**uplink, "peers": [*uplink["peers"], {**uplink["peers"][0], "address": "192.0.2.2"}]}
        for uplink in variables.AMBER["uplinks"]
    ]
    tenant_with_a_pod("amber").allows(vrf_lite=[{**variables.AMBER, "uplinks": uplinks}], partial=True, sparing=[CUTS])
