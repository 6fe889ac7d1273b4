"""day2net_route_advertisements: what is refused, and what must come before the write."""

import pytest
from ansible_collections.day2net.cluster.plugins.filter.manifests import FilterModule
from routed import CONSENT, CONSENTS, ONE_FAMILY
from scenario import WORKER, findings
from tables import Site, gateway
from whole_objects import BY_LABEL, CORE, DEFAULT_NETWORK, advertisement, blue, core, nad, udn

from golden import situations as s
from lab import kube

ABSENT = {"name": "to-the-core", "state": "absent"}


@pytest.fixture
def site():
    site = Site(workers=["wk-1", "wk-2"])
    site.add_namespace("blue-apps")
    site.add(kube.CUDN, "blue", labels=blue()["labels"], spec=blue()["spec"])
    site.add(kube.FRR_CONFIG, "core", s.FRR, CORE, spec=core()["spec"])
    return site


def stored(site, entry):
    site.add(kube.RA, entry["name"], spec=entry["spec"])


def test_it_is_not_written_while_a_session_of_its_source_is_down(site):
    site.fails("bgp-session-down", route_advertisements=[advertisement()])
    assert not site.objects[kube.RA]


def test_a_limited_run_leaves_it_for_later(site):
    result = site.run(route_advertisements=[advertisement()], limit=["wk-1"], check_mode=True)
    assert findings(result, "left-for-later")
    assert result["plan"] == []


def test_the_default_network_needs_consent_once(site):
    entry = advertisement(DEFAULT_NETWORK)
    site.refuses(CONSENT, route_advertisements=[entry])
    site.refuses(ONE_FAMILY, route_advertisements=[entry], accept=[CONSENT])
    site.allows(route_advertisements=[entry], accept=CONSENTS)
    stored(site, entry)
    site.allows(route_advertisements=[advertisement(DEFAULT_NETWORK, BY_LABEL)], adopt=True, sparing=CONSENTS)


def test_egress_addresses_alone_end_no_snat(site):
    site.allows(route_advertisements=[advertisement(DEFAULT_NETWORK, advertisements=["EgressIP"])])


def test_each_node_with_pods_needs_a_peer(site):
    site.edit(kube.FRR_CONFIG, "core", {"spec": {"nodeSelector": {"matchLabels": WORKER}}})
    site.allows(route_advertisements=[advertisement()])
    default = {"route_advertisements": [advertisement(DEFAULT_NETWORK)], "accept": CONSENTS}
    site.refuses("advertisement-without-peer", nodes=["cp-1"], **default)
    site.edit(kube.FRR_CONFIG, "core", {"spec": {"nodeSelector": {"matchLabels": {kube.HOSTNAME: "wk-1"}}}})
    site.refuses("advertisement-without-peer", nodes=["wk-2"], route_advertisements=[advertisement()])


def test_a_source_may_come_in_the_same_run(site):
    site.objects[kube.FRR_CONFIG].clear()
    site.refuses("advertisement-without-peer", route_advertisements=[advertisement()])
    plan = site.allows(route_advertisements=[advertisement()], frr_configurations=[core()])["plan"]
    assert [entry["kind"] for entry in plan] == [kube.FRR_CONFIG.kind, kube.RA.kind]


def test_only_a_vrf_of_its_own_needs_local_gateway_mode(site):
    site.given(gateway("shared"))
    site.allows(route_advertisements=[advertisement()])
    assert site.plans(module="prepare", route_advertisements=[advertisement()])["plan"] == []
    in_own_vrf = [advertisement(targetVRF="auto")]
    site.refuses("wrong-gateway-mode", route_advertisements=in_own_vrf)
    assert site.plans(module="prepare", route_advertisements=in_own_vrf)["plan"]


def test_routes_are_not_withdrawn_from_running_pods(site):
    stored(site, advertisement())
    site.allows(route_advertisements=[ABSENT], adopt=True)
    site.add_pod("blue-apps", "web-1")
    site.refuses("advertisement-in-use", route_advertisements=[ABSENT], adopt=True, naming=["blue", "web-1"])
    narrowed = {"route_advertisements": [advertisement(DEFAULT_NETWORK)], "accept": CONSENTS}
    site.refuses("advertisement-in-use", adopt=True, **narrowed)
    site.allows(route_advertisements=[ABSENT], adopt=True, accept=["advertisement-in-use"])


def test_the_default_network_is_always_in_use(site):
    stored(site, advertisement(DEFAULT_NETWORK))
    site.refuses("advertisement-in-use", route_advertisements=[ABSENT], adopt=True, naming=["default network"])


def test_a_render_puts_each_kind_after_what_it_needs():
    variables = {
        "nads": [nad()],
        "udns": [udn()],
        "frr_configurations": [core()],
        "route_advertisements": [advertisement()],
    }
    manifests = FilterModule().filters()["manifests"](variables, {"wk-1": {}})
    annotations = {manifest["kind"]: manifest["metadata"]["annotations"] for manifest in manifests}
    in_order = sorted(annotations, key=lambda kind: int(annotations[kind]["argocd.argoproj.io/sync-wave"]))
    assert in_order == [kind.kind for kind in (kube.NAMESPACE, kube.UDN, kube.FRR_CONFIG, kube.RA, kube.NAD)]
    assert "Prune=false" in annotations[kube.UDN.kind]["argocd.argoproj.io/sync-options"]
