"""The Services of a tenant's pool: no run takes an address from one, and only verify minds their faults."""

import functools
import pickle
from pathlib import Path

import pytest
from page_examples import PageExamples
from routed import DEFAULT, routed
from scenario import amber, finding, findings, teal
from site_metallb import add_service, addresses, metallb, remove_service
from snapshots import offline, take
from staffed_site import StaffedSite

from golden import product
from golden import situations as s
from lab import kube
from lab.metallb_model import ADDRESS_POOL, BGP_ADVERTISEMENT, NAMESPACE, SERVICE, WANTS_POOL
from lab.world import STARTUP_TAINT

IN_USE, UNSEEN = "pool-in-use", "services-not-checked"
OUTSIDE, LOCAL, NO_ADDRESS = "service-outside-pool", "service-needs-local-traffic", "service-has-no-address"
FIRST, SECOND = "203.0.113.1/32", "203.0.113.2/32"
BOTH_NAMESPACES = ["amber-apps", "amber-db"]
WEB = "amber-apps/web (203.0.113.1)"


def tenant(*pool, **changes):
    balancer = {"load_balancer": {"pool": list(pool)}} if pool else {}
    return {"vrf_lite": [amber(**{"namespaces": BOTH_NAMESPACES, **balancer, **changes})]}


AS_APPLIED = tenant(FIRST, SECOND)
NARROWINGS = {
    "a smaller pool": tenant(SECOND),
    "no pool": tenant(),
    "a dropped namespace": tenant(FIRST, SECOND, namespaces=["amber-db"]),
    "removal": {**AS_APPLIED, "state": "absent"},
    "prune": {"vrf_lite": [], "prune": True, "accept": ["prune-everything"]},
    "rollback": {"mode": "rollback"},
}


class Listing(StaffedSite):
    lists_of_services = 0

    def __call__(self, method, url, headers, body):
        self.lists_of_services += "/services" in url
        return super().__call__(method, url, headers, body)


@functools.cache
def _pickled():
    site = Listing()
    site.changes(**tenant())
    site.given(metallb).changes(**AS_APPLIED)
    assert add_service(site, "amber-apps", "web") == ["203.0.113.1"]
    return pickle.dumps(site)


@pytest.fixture
def site():
    return pickle.loads(_pickled())


def verify(site, **options):
    return site.succeeds(module="network_info", **options)


def add_open_pool(site):
    site.add(ADDRESS_POOL, "open", NAMESPACE, spec={"addresses": ["198.51.100.7/32"]})


def add_faulty_services(site):
    add_open_pool(site)
    add_service(site, "amber-db", "local", externalTrafficPolicy="Local")
    add_service(site, "amber-db", "stray")
    add_service(site, "amber-db", "waiting")


# Taking an address from a Service


@pytest.mark.parametrize("options", NARROWINGS.values(), ids=NARROWINGS)
def test_no_run_takes_an_address_from_a_service(site, options):
    site.refuses(IN_USE, **options, naming=["amber", WEB])
    remove_service(site, "amber-apps", "web")
    site.allows(**options, sparing=[IN_USE])


@pytest.mark.parametrize("narrowing", ["a smaller pool", "a dropped namespace", "removal"])
def test_the_write_is_refused_if_services_cannot_be_listed(site, narrowing):
    site.given(s.forbid("GET", SERVICE))
    site.refuses(UNSEEN, **NARROWINGS[narrowing], naming=["amber", "rbac/day2net-services.yml"])


@pytest.mark.parametrize("options", [tenant(FIRST), tenant(FIRST, SECOND, namespaces=["amber-apps"])])
def test_what_no_service_uses_may_go(site, options):
    site.allows(**options, sparing=[IN_USE])


def test_a_selector_that_no_longer_matches_a_services_namespace_is_refused(site):
    site.edit(kube.NAMESPACE, "amber-db", {"metadata": {"labels": {"team": "amber"}}})
    by_label = tenant(FIRST, SECOND, namespaces=None, namespace_selector={"team": "amber"})
    site.refuses(IN_USE, **by_label, naming=[WEB])
    site.edit(kube.NAMESPACE, "amber-apps", {"metadata": {"labels": {"team": "amber"}}})
    site.allows(**by_label, sparing=[IN_USE])


def test_the_operator_may_accept_the_loss(site):
    site.changes(**tenant(SECOND), accept=[IN_USE])
    assert addresses(site, "amber-apps", "web") == ["203.0.113.2"]


def test_a_revert_takes_no_address_either(site):
    add_service(site, "amber-db", "second")
    assert add_service(site, "amber-db", "waiting") == []
    # teal's pool passes its dry run, and is denied once amber's has grown.
    site.webhooks[ADDRESS_POOL] = lambda pool, stored: "it is down" * ("203.0.113.3" in str(stored))
    (grown,) = tenant(FIRST, SECOND, "203.0.113.3")["vrf_lite"]
    tenants = [grown, teal(load_balancer={"pool": ["203.0.113.16/28"]})]
    site.fails(IN_USE, vrf_lite=tenants, on_failure="revert", naming=["In the revert", "amber-db/waiting"])
    assert addresses(site, "amber-db", "waiting") == ["203.0.113.3"]


def test_services_are_listed_only_for_a_write_that_narrows_a_pool(site):
    site.leaves_alone(**AS_APPLIED)
    site.allows(**tenant("203.0.113.0/28", namespaces=[*BOTH_NAMESPACES, "amber-new"]))
    site.succeeds(mode="heal")
    assert site.lists_of_services == 0
    site.allows(**tenant(FIRST))
    assert site.lists_of_services == 1


def test_verify_and_snapshot_list_no_services_where_no_network_has_a_pool(tmp_path):
    site = Listing.applied(add_open_pool, s.forbid("GET", BGP_ADVERTISEMENT))
    verify(site)
    assert take(site, tmp_path)["findings"] == []
    assert site.lists_of_services == 0


# verify


def test_the_default_network_shares_its_namespaces_with_other_pools():
    site = StaffedSite(metallb, add_open_pool)
    for name in ("ingress", "shop"):
        site.add_namespace(name, primary=False)
    assert add_service(site, "ingress", "router") == ["198.51.100.7"]
    options = {"routed": routed({**DEFAULT, "load_balancer": {"pool": [FIRST]}})}
    site.changes(**options, accept=["default-network-advertised", "ip-family-not-advertised"])
    assert add_service(site, "shop", "web") == ["203.0.113.1"]
    assert verify(site)["ready"]
    site.refuses(IN_USE, routed=routed(DEFAULT), naming=["shop/web"])


@pytest.mark.parametrize("options", [AS_APPLIED, {}], ids=["variables", "record"])
def test_verify_names_each_service_that_cannot_work(site, options):
    assert verify(site, **options)["ready"]
    add_faulty_services(site)
    result = verify(site, **options)
    named = {found["code"]: found["message"].rpartition(": ")[2] for found in result["findings"]}
    assert named == {
        LOCAL: "amber-db/local (203.0.113.2)",
        OUTSIDE: f"amber-db/stray (198.51.100.7, from IPAddressPool {NAMESPACE}/open)",
        NO_ADDRESS: "amber-db/waiting",
    }
    assert not result["ready"]
    assert verify(site, **options, accept=list(named))["ready"]


def test_the_fix_for_a_service_outside_the_pool_works(site):
    add_open_pool(site)
    add_service(site, "amber-db", "old", loadBalancerIP="198.51.100.7")
    del site.objects[SERVICE]["amber-db", "old"]["spec"]["loadBalancerIP"]
    assert WANTS_POOL in finding(verify(site), OUTSIDE)["fix"]
    site.edit(SERVICE, "old", {"metadata": {"annotations": {WANTS_POOL: "day2net-amber"}}})
    assert addresses(site, "amber-db", "old") == ["203.0.113.2"]
    assert verify(site)["ready"]


def test_verify_ignores_services_that_are_not_the_pools_to_serve(site):
    add_service(site, "elsewhere", "waiting")
    add_service(site, "amber-db", "inner", type="ClusterIP")
    add_service(site, "amber-db", "cloud", loadBalancerClass="example.com/cloud")
    add_service(site, "amber-db", "leaving", {"deletionTimestamp": "2027-01-01T00:00:00Z"}, ipFamilies=["IPv6"])
    assert verify(site)["findings"] == []


def test_verify_warns_if_it_cannot_list_services(site):
    site.given(s.forbid("GET", SERVICE))
    assert finding(verify(site), UNSEEN)["severity"] == "warning"


def test_a_faulty_service_stops_no_rerun_no_heal_and_no_new_node(site):
    add_faulty_services(site)
    assert site.leaves_alone(**AS_APPLIED)["ready"]
    site.add_node("wk-2")
    site.edit(kube.NODE, "wk-2", {"spec": {"taints": [STARTUP_TAINT]}})
    site.changes(mode="heal")
    assert not site.objects[kube.NODE]["", "wk-2"]["spec"].get("taints")


def test_without_the_role_for_services_a_new_node_is_healed_and_no_pool_is_written(site):
    site.given(s.forbid("GET", SERVICE), s.forbid("GET", BGP_ADVERTISEMENT), s.forbid("PATCH", ADDRESS_POOL))
    site.add_node("wk-2")
    site.changes(mode="heal")
    site.leaves_alone(**AS_APPLIED)
    site.refuses("pool-advertisements-not-checked", **tenant("203.0.113.0/28"))
    site.edit(ADDRESS_POOL, "day2net-amber", None)
    site.refuses("missing-permission", mode="heal", naming=["rbac/day2net-services"])


# Snapshots


def test_a_snapshot_has_what_the_checks_need_of_load_balancers_and_nothing_else(site, tmp_path):
    add_service(site, "amber-db", "local", {"annotations": {"token": "hunter2"}}, externalTrafficPolicy="Local")
    add_service(site, "amber-db", "inner", type="ClusterIP")
    take(site, tmp_path)
    kept = (tmp_path / "services.core.jsonl").read_text()
    assert [text for text in ("hunter2", "inner", "ports") if text in kept] == []
    assert findings(offline(tmp_path, **AS_APPLIED), LOCAL)
    assert WEB in finding(offline(tmp_path, "network", True, **tenant(SECOND)), IN_USE)["message"]


def test_a_snapshot_without_services_says_so(site, tmp_path):
    site.given(s.forbid("GET", SERVICE))
    assert "day2net-services-verify" in finding(take(site, tmp_path), "snapshot-incomplete")["fix"]
    planned = offline(tmp_path, "network", True, **tenant(SECOND))
    assert "Service" in finding(planned, "snapshot-incomplete")["message"]


def test_the_page_shows_what_its_examples_print():
    site = StaffedSite(metallb, workers=["wk-1", "wk-2"])

    def run(module, check_mode, **options):
        result = product.run(module, options, site, check_mode)
        return result, result.get("progress", [])

    arrangements = {"a local Service": lambda: add_service(site, "amber-apps", "web", externalTrafficPolicy="Local")}
    PageExamples(run, arrangements).check(Path(__file__).parents[2] / "docs" / "services.md")
