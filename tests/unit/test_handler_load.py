"""The estimate of the handlers' requests, the layout that it chooses, and its warning and refusal."""

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.day2net.cluster.plugins.module_utils._layouts import handler_count
from ansible_collections.day2net.cluster.plugins.module_utils._schedule import handler_load
from scenario import WORKER, amber, findings, uplink
from steering import failing_after, mtus, storage, wanted, zoned_site
from tables import Site

from golden import product
from lab import kube

# Five handlers, of which four are on workers. All five meet at each policy, and four queue for a shared one.
ONE_NODE, SHARED = 30 + 4 * 6, 4 * 30 + 6
AT_WRITE, AT_START, QUEUE = 25, 11.25, 6 * 20
WRITTEN, STARTED = ONE_NODE + AT_WRITE, 4 * (ONE_NODE + AT_START)
OTHER = storage(name="backup", tag=8)
OVERLOADED = "handlers-overloaded"


@pytest.mark.parametrize(
    ("options", "policies", "run", "upgrade"),
    [
        (wanted(1400), 4, 4 * WRITTEN, STARTED),
        ({**wanted(1400), "limit": "wk-1"}, 4, WRITTEN, STARTED),
        ({**wanted(), "state": "absent"}, 0, 4 * (WRITTEN + 5), 0),
        (
            {"host_networks": [storage(name="backup", tag=8, shared=True)]},
            5,
            SHARED + AT_WRITE + QUEUE,
            round(STARTED + SHARED + AT_START + QUEUE),
        ),
        ({"host_networks": [storage(), OTHER], "layout": "per_node"}, 4, 4 * (WRITTEN + 5), STARTED),
    ],
)
def test_the_estimate(options, policies, run, upgrade):
    site = zoned_site()
    site.changes(**wanted())
    expected = {"handlers": 5, "policies": policies, "run_requests": run, "upgrade_requests": upgrade}
    assert site.plans(**options)["handler_load"] == expected


def three_tenants(layout):
    def tenant(number):
        link = {"vlan": 110 + number, "ipv4": None, "peers": [{"unnumbered": True, "asn": 64513}]}
        keys = {"name": f"t{number}", "namespaces": [f"t{number}"], "subnets": [f"10.{10 + number}.0.0/16"]}
        return amber(uplink(**link, shared=layout == "shared"), **keys)

    return {"vrf_lite": list(map(tenant, range(3))), "layout": None if layout == "shared" else layout}


def estimate_for(count, **options):
    return Site(workers=list(workers(count))).plans(batch=None, **options)["handler_load"]


# Requests of real handlers for three tenants: at the first apply, and when all handlers restart at once.
MEASURED = {
    3: {"per_network": (508, 449), "per_node": (221, 187), "shared": (418, 478)},
    6: {"per_network": (1739, 1323), "per_node": (718, 501), "shared": (919, 1085)},
    12: {"per_network": (5827, 4741), "per_node": (3159, 2077), "shared": (2359, 2938)},
}


@pytest.mark.parametrize("count", MEASURED)
def test_the_estimate_is_near_what_real_handlers_took_and_ranks_the_layouts_as_they_did(count):
    measured = MEASURED[count]
    loads = {layout: estimate_for(count, **three_tenants(layout)) for layout in measured}
    for layout, (first_apply, restart) in measured.items():
        assert 1 / 1.35 < loads[layout]["run_requests"] / first_apply < 1.35, layout
        assert 1 / 1.35 < loads[layout]["upgrade_requests"] / restart < 1.35, layout
    assert min(loads, key=lambda layout: loads[layout]["upgrade_requests"]) == "per_node"


def test_the_estimate_for_a_shared_host_network_counts_the_handlers_that_wait():
    """Real handlers on 12 workers took 1,820 requests."""
    assert estimate_for(12, **wanted(tag=8, shared=True))["run_requests"] == pytest.approx(1820, rel=0.1)


def test_a_run_that_adds_policies_warns_from_the_threshold_on(monkeypatch):
    site = zoned_site()
    monkeypatch.setattr(handler_count, "_HEAVY", 21)
    assert findings(site.plans(**wanted()), "handler-load-high") == []
    monkeypatch.setattr(handler_count, "_HEAVY", 20)
    site.warns("handler-load-high", **wanted(), naming=["4 policies on 5 nmstate handlers", "261 at every upgrade"])
    site.changes(**wanted())
    assert findings(site.plans(**wanted(1400)), "handler-load-high") == []


@pytest.mark.parametrize(
    ("layout", "ending"),
    [
        ("per_network", "488 at every upgrade; 261 with day2net_layout: per_node; 394 with shared on every network"),
        ("per_node", "261 at every upgrade"),
    ],
)
def test_the_warning_names_only_layouts_that_are_cheaper(monkeypatch, layout, ending):
    monkeypatch.setattr(handler_count, "_HEAVY", 1)
    found = zoned_site().warns("handler-load-high", host_networks=[storage(), OTHER], layout=layout)
    assert found["message"].endswith(ending)


def vlans(count, mtu=1500, **options):
    networks = [storage(mtu, f"vlan{tag}", tag) for tag in range(10, 10 + count)]
    return {"host_networks": networks, **options}


def workers(count):
    return {f"wk-{number}": WORKER for number in range(count)}


@pytest.fixture
def site(monkeypatch):
    """With its five handlers, 4 policies are heavy and 12 an overload."""
    monkeypatch.setattr(handler_count, "_HEAVY", 20)
    monkeypatch.setattr(handler_load, "_OVERLOAD", 60)
    return zoned_site()


@pytest.mark.parametrize(("heavy", "policies"), [(61, 12), (60, 4)])
def test_a_first_run_takes_per_node_by_the_size_of_the_whole_cluster(monkeypatch, heavy, policies):
    monkeypatch.setattr(handler_count, "_HEAVY", heavy)
    site = zoned_site()
    assert site.plans(**vlans(3))["handler_load"]["policies"] == policies
    site.succeeds(**vlans(3), limit="wk-1")
    assert len(site.objects[kube.NNCP]) == policies / 4
    site.converges(**vlans(3))
    assert len(site.objects[kube.NNCP]) == policies


@pytest.mark.parametrize("scope", [{}, {"limit": "wk-1"}])
def test_a_plan_that_would_overload_is_refused_until_that_is_accepted(site, scope):
    site.changes(**vlans(2, layout="per_network"))
    result = site.refuses(OVERLOADED, **vlans(3), **scope, naming=["12 policies", "261 with day2net_layout: per_node"])
    assert findings(result, "handler-load-high") == []
    site.allows(**vlans(3, layout="per_node"), **scope)
    site.succeeds(**vlans(3), **scope, accept=[OVERLOADED])


def test_an_overloaded_cluster_can_be_rerun_edited_in_part_and_relieved(site):
    site.changes(**vlans(4, layout="per_network"), accept=[OVERLOADED])
    assert findings(site.leaves_alone(**vlans(4)), OVERLOADED) == []
    assert site.succeeds(module="network_info", **vlans(4))["ready"]
    site.refuses(OVERLOADED, **vlans(4, 1400))
    site.allows(**vlans(4, 1400), limit="wk-1")
    site.allows(**vlans(1, 1400), partial=True)
    site.allows(**vlans(1), state="absent")
    site.allows(**vlans(4, 1400, layout="per_node"))
    site.allows(**vlans(4, layout="per_node"), limit="wk-1")


def test_an_overloaded_cluster_takes_a_new_node_and_heal_is_never_refused(site):
    site.changes(**vlans(3, layout="per_network"), accept=[OVERLOADED])
    site.add_node("wk-5")
    site.allows(**vlans(3))
    site.add_node("wk-6")
    site.refuses(OVERLOADED, **vlans(3))
    site.converges(mode="heal")
    assert len(site.having("ens5.10")) == 6


def test_a_revert_is_never_refused(site):
    site.changes(**vlans(3, layout="per_network"), accept=[OVERLOADED])
    removal = {**vlans(3), "state": "absent", "on_failure": "revert", **failing_after("wk-4").options}
    assert findings(site.fails("hook-failed", **removal, batch=[1]), "run-reverted")
    assert mtus(site, "ens5.10") == [1500] * 4


@pytest.mark.parametrize(("nodes", "policies"), [(50, 500), (120, 120)])
def test_a_first_render_chooses_by_size(nodes, policies):
    assert len(product.manifests(vlans(10), workers(nodes))) == policies


def test_a_render_that_would_overload_is_refused_once():
    nodes = workers(500)
    with pytest.raises(AnsibleFilterError, match=OVERLOADED):
        product.manifests(vlans(3, layout="per_network"), nodes)
    accepted = product.manifests(vlans(3, layout="per_network", accept=[OVERLOADED]), nodes)
    assert product.manifests(vlans(3), nodes, accepted) == accepted
