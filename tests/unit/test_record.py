"""heal, rollback and revert after runs that were partial, failed or killed. See docs/development/architecture.md."""

import pytest
from hosts import network, nm_vlan
from scenario import finding
from steering import POOL, WORKERS, ZONE, Hooks, mtus, outcomes, storage, wanted, zoned_site

from lab import kube

LAYOUTS = ["per_network", "per_node"]
BACKUP = storage(name="backup", tag=8)


def addresses(site):
    return {node: site.addresses("ens5.7", node) for node in site.having("ens5.7")}


def on_vlan(tag):
    return {"host_networks": [network("storage", vlans=[{"parent": "ens5", "id": tag, "ipv4": POOL}])]}


def test_heal_does_not_carry_out_a_failed_edit_with_its_bundle():
    site = zoned_site()
    site.changes(host_networks=[storage(), BACKUP], layout="per_node")
    site.failures["wk-1"] = "InvalidArgument: no"
    site.fails("policy-failed", host_networks=[storage(), storage(name="backup", tag=9)], batch=[1])
    site.failures.clear()
    site.add_attachment("apps/fast", master="ens5.8")
    site.add_pod("apps", "db", networks="fast")
    site.edit_node("wk-1", {**nm_vlan("ens5", 7), "state": "absent"})
    assert site.run(mode="heal")["failed"]
    assert (site.having("ens5.8"), site.having("ens5.9")) == (WORKERS, [])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_heal_reads_the_record_once_it_has_the_lease(layout, monkeypatch):
    site = zoned_site()
    site.changes(**wanted(), layout=layout)
    site.add_node("wk-5", labels={ZONE: "a"})
    serve, looks = type(site).__call__, []

    def let_a_person_go_first(self, method, url, headers, body):
        looks.extend([url] if method == "GET" and "/leases" in url else [])
        if len(looks) == 2:  # heal has made its plan, and comes for the Lease
            monkeypatch.undo()
            site.changes(**wanted(node_selector={ZONE: "b"}))
        return serve(self, method, url, headers, body)

    monkeypatch.setattr(type(site), "__call__", let_a_person_go_first)
    site.succeeds(mode="heal")
    assert site.having("ens5.7") == ["wk-3", "wk-4"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_heal_does_not_undo_a_limited_removal(layout):
    site = zoned_site()
    site.changes(**wanted(), layout=layout)
    site.succeeds(**wanted(), state="absent", limit="wk-1")
    site.add_node("wk-5")
    site.leaves_alone(mode="heal")
    assert site.having("ens5.7") == WORKERS[1:]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_heal_hands_out_an_edit_that_only_a_skipped_node_lacks(layout):
    site = zoned_site()
    site.changes(**on_vlan(7), layout=layout)
    site.succeeds(**on_vlan(9), skip=["wk-4"])
    site.edit_node("wk-1", {**nm_vlan("ens5", 9), "state": "absent"})
    site.add_node("wk-5")
    site.succeeds(mode="heal")
    assert (site.having("ens5.7"), site.having("ens5.9")) == (["wk-4"], ["wk-1", "wk-2", "wk-3", "wk-5"])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rollback_undoes_the_last_change_and_no_earlier_partial_one(layout):
    site = zoned_site()
    site.changes(host_networks=[storage(), BACKUP], layout=layout)
    site.succeeds(host_networks=[storage(1400), BACKUP], skip=["wk-4"])
    for mtu in (1300, 1200):
        site.succeeds(host_networks=[storage(1400), storage(mtu, "backup", 8)], skip=["wk-4"])
    site.succeeds(mode="rollback", skip=["wk-4"])
    assert (mtus(site), mtus(site, "ens5.8")) == ([1400, 1400, 1400, 1500], [1300, 1300, 1300, 1500])


def site_with_a_late_node(layout="per_network"):
    """wk-0 has the last address, although it is first by name."""
    site = zoned_site()
    site.changes(host_networks=[storage(), BACKUP], layout=layout)
    site.add_node("wk-0")
    site.succeeds(mode="heal")
    assert site.addresses("ens5.7", "wk-0") == ["10.7.0.14/24"]
    return site


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "edit",
    [storage(state="absent"), network("storage", vlans=[{"parent": "ens5", "id": 9}])],
    ids=["the network", "its VLAN"],
)
def test_rollback_gives_the_nodes_their_old_addresses(layout, edit):
    site = site_with_a_late_node(layout)
    before = addresses(site)
    site.changes(host_networks=[edit, BACKUP])
    assert "not-put-back" not in [each["code"] for each in site.converges(mode="rollback")["findings"]]
    assert addresses(site) == before


def test_rollback_names_a_node_whose_old_address_another_has_now():
    site = zoned_site()
    site.changes(**wanted(node_selector={ZONE: "a"}))
    site.edit(kube.NODE, "wk-1", {"metadata": {"labels": {"rack": "1"}}})
    site.changes(**wanted(node_selector={"rack": "1"}))
    site.edit(kube.NODE, "wk-3", {"metadata": {"labels": {"rack": "1", ZONE: "a"}}})
    site.succeeds(mode="heal")
    assert site.addresses("ens5.7", "wk-3") == ["10.7.0.11/24"]
    assert finding(site.plans(mode="rollback"), "not-put-back")["nodes"] == ["wk-2"]


def test_runs_that_only_serve_new_nodes_push_no_revision_out():
    site = zoned_site()
    site.changes(**wanted())
    site.changes(**wanted(1400))
    for number in range(5, 15):
        site.add_node(f"wk-{number}")
        site.changes(**wanted(1400))
    assert outcomes(site) == {1: "green", 2: "green"}
    site.changes(mode="rollback")
    assert mtus(site) == [1500] * 4


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_revert_also_undoes_the_earlier_failed_run_of_its_edit(layout):
    site = zoned_site()
    site.changes(**wanted(), layout=layout)
    site.failures["wk-2"] = "InvalidArgument: no"
    site.fails("policy-failed", **wanted(1400), batch=[1])
    assert mtus(site) == [1400, 1500, 1500, 1500]
    takes_the_old_policy = Hooks(lambda hook, batch: batch["reverting"] and site.failures.clear())
    site.fails("policy-failed", **wanted(1400), batch=[1], on_failure="revert", **takes_the_old_policy.options)
    assert (mtus(site), outcomes(site)) == ([1500] * 4, {1: "green", 2: "reverted"})
    site.leaves_alone(**wanted())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_heal_with_variables_is_refused_if_it_may_not_read_the_record(layout):
    site = zoned_site()
    site.changes(**wanted(), layout=layout)
    site.succeeds(**wanted(), state="absent", limit="wk-1")
    site.refusals["GET", kube.SECRET] = (403, 'secrets is forbidden: User "old" cannot use resource "secrets"')
    site.refuses("missing-permission", mode="heal", **wanted())
    assert site.having("ens5.7") == WORKERS[1:]
