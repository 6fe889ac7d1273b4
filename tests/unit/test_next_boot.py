"""What verify says of the next reboot or upgrade."""

import pytest
from hosts import nm_nic, nm_vlan, policy
from scenario import finding
from steering import storage, wanted
from tables import Site

from golden import variables as v
from lab import kube

SITE = v.APPLIED["network"]
CODES = ("fails-at-boot", "vrf-race-at-boot", "undone-at-boot")


def forecast(site, **options):
    return [each for each in site.run("network_info", **options)["findings"] if each["code"] in CODES]


def test_nothing_on_a_sound_cluster():
    assert forecast(Site.applied()) == forecast(Site.applied(), **SITE) == []


@pytest.mark.parametrize("variables", [{}, wanted()], ids=["whole", "another network"])
def test_a_setting_made_by_hand_that_anyones_policy_will_undo(variables):
    site = Site()
    site.by_hand(policy("jumbo", nm_nic("ens8", mtu=9000)))
    site.edit_node("wk-1", nm_nic("ens8", mtu=1400))
    (found,) = forecast(site, **variables)
    assert (found["code"], found["severity"], found["nodes"]) == ("undone-at-boot", "warning", ["wk-1"])
    assert all(part in found["message"] for part in ("policy jumbo", "ens8", "1400", "9000"))
    assert forecast(site, **variables, next_boot=False) == forecast(site, **variables, skip="wk-1") == []


@pytest.mark.parametrize(
    ("edits", "naming"),
    [
        ({"ens5.7": None, "ens5": None}, "ens5, which ens5.7 needs"),
        ({"ens5": {"mtu": 1400}, "ens5.7": {"mtu": 1400}}, "MTU 1500"),
    ],
)
def test_a_policy_that_the_node_can_no_longer_take(edits, naming):
    site = Site()
    site.changes(host_networks=[storage()], layout="per_node")
    for link, patch in edits.items():
        site.edit_link("wk-1", link, patch)
    (found,) = forecast(site)
    assert (found["code"], naming in found["message"]) == ("fails-at-boot", True), found


def test_a_failed_policy_is_a_forecast_only_where_it_is_no_error():
    site = Site()
    site.failures["wk-1"] = "Bug: no such device"
    site.by_hand(policy("jumbo", nm_nic("ens8", mtu=9000)))
    assert forecast(site) == []
    assert "no such device" in finding(site.run("network_info", **wanted()), "fails-at-boot")["message"]


@pytest.mark.parametrize(
    ("entry", "naming"),
    [
        (nm_vlan("ens8", 9, controller="amber"), "before VRF amber exists again"),
        ({"name": "amber", "type": "vrf", "state": "up", "vrf": {"route-table-id": 100}}, "will create VRF amber"),
    ],
)
def test_a_policy_made_by_hand_against_ovns_vrf(entry, naming):
    site = Site.applied()
    site.add(kube.NNCP, "theirs", spec=policy("theirs", entry)["spec"])
    (found,) = forecast(site, **SITE)
    assert (found["code"], naming in found["message"], found["nodes"]) == ("vrf-race-at-boot", True, ["wk-1", "wk-2"])


def test_our_own_uplink_where_a_vrf_comes_only_with_a_pod():
    site = Site.applied()
    site.objects[kube.CUDN]["", "amber"]["status"]["conditions"].append({"type": "NodesSelected", "status": "True"})
    (found,) = forecast(site)
    assert "only when it runs a pod" in found["message"]
