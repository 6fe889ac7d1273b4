"""verify names the thing, the key and both values, and no secret."""

import json

import pytest
from hosts import network, nm_nic
from scenario import finding, findings
from steering import POOL, storage, wanted
from tables import Site

from golden import situations as s
from golden import variables as v
from lab import kube

DIFFERS = "object-differs"


def said(site, **variables):
    return finding(site.run("network_info", **variables), DIFFERS)


@pytest.mark.parametrize("options", [{"layout": "per_network"}, {"layout": "per_node"}])
def test_a_policy(options):
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(**wanted(), **options)
    assert said(site, **wanted(1400))["message"] == (
        "The policy of storage differs from the variables "
        "(wk-1, wk-2: vlans ens5.7: mtu is 1500, but 1400 in the variables)"
    )


def test_a_shared_policy():
    site = Site()
    site.changes(**wanted(tag=8, shared=True))
    assert "vlans ens5.8: mtu is 1500, but 1400 in" in said(site, **wanted(1400, tag=8, shared=True))["message"]


def test_each_nodes_address_in_one_finding():
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(**wanted())
    fixed = {**POOL, "nodes": {"wk-1": "10.7.0.21", "wk-2": "10.7.0.22"}}
    message = said(site, host_networks=[network(vlans=[{"parent": "ens5", "id": 7, "mtu": 1500, "ipv4": fixed}])])[
        "message"
    ]
    assert "wk-1: vlans ens5.7: ipv4 address is 10.7.0.10, but 10.7.0.21 in" in message
    assert "wk-2: vlans ens5.7: ipv4 address is 10.7.0.11, but 10.7.0.22 in" in message


def with_peer(**keys):
    return v.changed(v.AMBER, uplinks=[{**v.AMBER["uplinks"][0], "peers": [{**v.PEER, **keys}]}])


@pytest.mark.parametrize(
    ("variables", "text"),
    [
        ({"vrf_lite": [with_peer(graceful_restart=True)]}, "peer 192.0.2.1: graceful_restart is unset, but true in"),
        ({"vrf_lite": [v.changed(v.AMBER, receive=["10.0.0.0/8"])]}, "receive is all, but 10.0.0.0/8 in"),
        (
            {"vrf_lite": [v.changed(v.TEAL, namespaces=["teal-apps"])]},
            "namespaces is teal-apps teal-vms, but teal-apps",
        ),
        ({"pod_vrfs": [v.changed(v.SIGNALLING, table=102)]}, "table is 101, but 102 in"),
    ],
)
def test_other_kinds(variables, text):
    assert text in said(Site.applied(), **variables)["message"]


def test_a_key_that_no_variable_stands_for():
    site = Site.applied(s.edit(kube.RA, "day2net-amber", {"spec": {"targetVRF": "red"}}))
    assert "targetVRF is red, but auto in the variables" in said(site, vrf_lite=[v.AMBER])["message"]


def test_verify_does_not_report_what_the_fix_would_interrupt():
    result = Site.applied().run("network_info", vrf_lite=[with_peer(asn=64520)])
    assert "asn is 64513, but 64520 in" in result["msg"]
    assert findings(result, "routes-withdrawn") + findings(result, "peering-changes-at-once") == []


def test_what_apply_would_refuse_is_not_sent_to_apply():
    found = said(Site.applied(), vrf_lite=[v.changed(v.TEAL, mtu=1350)])
    assert "mtu is 1300, but 1350 in" in found["message"]
    assert "Run apply" not in found["fix"]


def test_neither_value_of_a_secret_is_shown():
    def with_password(password):
        port = nm_nic("ens5", **{"802.1x": {"identity": "node", "eap-methods": ["peap"], "password": password}})
        return [network(extra_state={"interfaces": [port]})]

    site = Site()
    site.changes(host_networks=with_password("old-secret"))
    site.objects[kube.SECRET].clear()  # so that no revision tells the run what to mask
    result = site.run("network_info", host_networks=with_password("new-secret"))
    assert "802.1x.password has another value" in finding(result, DIFFERS)["message"]
    assert "-secret" not in json.dumps(result)


def test_networks_that_differ_in_different_ways_stay_apart():
    def vlans(mtu):
        return [storage(mtu, name=f"net-{tag}", tag=tag) for tag in (10, 11, 12)]

    site = Site()
    site.changes(host_networks=vlans(1500))
    assert len(findings(site.run("network_info", host_networks=vlans(1400)), DIFFERS)) == 3


def test_a_cni_value_whose_key_suggests_a_secret_is_masked():
    entry = v.changed(v.SIGNALLING, cni={**v.MACVLAN, "authToken": "new-secret"})
    message = said(Site.applied(), pod_vrfs=[entry])["message"]
    assert ("cni.authToken is unset, but ********" in message, "new-secret" in message) == (True, False)


def test_the_order_of_a_selectors_labels_is_no_difference():
    def peering(asn, *labels):
        spec = {**v.frr_configuration(asn=asn)["spec"], "nodeSelector": {"matchLabels": dict.fromkeys(labels, "")}}
        return {"frr_configurations": [{"name": "upstream", "spec": spec}]}

    stored = peering(64512, "b", "a")["frr_configurations"][0]["spec"]
    site = Site.applied(s.edit(kube.FRR_CONFIG, "upstream", {"spec": stored}))
    message = said(site, **peering(64999, "a", "b"))["message"]
    assert ("64999" in message, "node_selector" in message) == (True, False), message
