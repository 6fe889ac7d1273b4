"""UDNs, attachments and advertisements as whole objects, with the shipped RBAC roles and the lab's operators."""

import pytest
from scenario import SHORT, Scenario, one_worker, written
from whole_objects import DEFAULT_NETWORK, ROUTER, advertisement, blue, core, layer3, nad, udn

from lab import kube

pytestmark = pytest.mark.slow


@one_worker
def test_udns_from_creation_to_removal(lab, driver):
    site = Scenario(lab, driver)
    wanted = {"udns": [udn(), udn("teal-apps", layer3())], "nads": [nad("green-apps")]}
    lab.delay_vrf("wk-1", 1)
    site.changes(**wanted)
    generated = lab.client.get(kube.NAD, "green", "teal-apps")["metadata"]
    assert generated["ownerReferences"][0]["kind"] == "UserDefinedNetwork"
    assert site.having(f"mp{generated['annotations']['k8s.ovn.org/network-id']}-udn-vrf") == ["cp-1", "wk-1"]
    site.leaves_alone(**wanted)
    verdict = driver.run("network_info")
    assert verdict["ready"]
    assert sorted(entry["name"] for entry in verdict["networks"]) == [
        "green-apps.fast",
        "green-apps.green",
        "teal-apps.green",
    ]

    lab.add_pod("green-apps", "web-1")
    site.refuses("network-still-in-use", state="absent", remove=["green-apps/green"], naming=["web-1"])
    site.changes(state="absent", remove=["teal-apps/green"])
    assert [kube.namespace_of(item) for item in lab.client.items(kube.UDN)] == ["green-apps"]
    assert {kube.namespace_of(item) for item in lab.client.items(kube.NAD)} == {"green-apps"}


@one_worker
def test_an_advertisement_in_the_default_vrf_follows_its_sessions(lab, driver):
    site = Scenario(lab, driver)
    lab.add_namespace("blue-apps")
    lab.peer(ROUTER, dead=True)
    theirs = kube.FRR_CONFIG.new("core", "openshift-frr-k8s", {"labels": core()["labels"]}, spec=core()["spec"])
    lab.client.apply(kube.FRR_CONFIG, theirs)
    wanted = {"cudns": [blue()], "route_advertisements": [advertisement()]}
    site.fails("bgp-session-down", patience=SHORT, **wanted)
    assert lab.client.items(kube.RA) == []

    lab.peer(ROUTER, dead=False)
    lab.advertisements.held = True
    site.fails("routes-not-advertised", patience=SHORT, **wanted)
    lab.advertisements.held = False
    lab.advertisements.resync()
    site.succeeds(**wanted)
    copies = [item for item in lab.client.items(kube.FRR_CONFIG) if kube.name_of(item) != "core"]
    assert [router["imports"] for router in copies[0]["spec"]["bgp"]["routers"]] == [
        [{"vrf": "blue"}],
        [{"vrf": "default"}],
    ]

    default = [advertisement(DEFAULT_NETWORK, name="pods")]
    site.converges(route_advertisements=default, accept=["default-network-advertised", "ip-family-not-advertised"])
    site.changes(state="absent", remove=["blue", "to-the-core"])
    assert [plural for _verb, plural, _name in written(site.writes)] == [kube.RA.plural, kube.CUDN.plural]
