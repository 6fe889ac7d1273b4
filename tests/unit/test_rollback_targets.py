"""A rollback undoes the last change and no other, also where an earlier change has failed."""

import pytest
from steering import mtus, outcomes, storage, wanted, zoned_site


def backup(mtu=1500):
    return storage(mtu, "backup", 8)


def fail(site, node="wk-1", **options):
    site.failures[node] = "InvalidArgument: no"
    site.fails("policy-failed", **options, batch=[1])
    site.failures.clear()


@pytest.fixture
def site():
    site = zoned_site()
    site.changes(host_networks=[storage(), backup()])
    return site


def test_a_failed_edit_that_was_undone_by_hand_leaves_nothing_to_undo(site):
    site.changes(**wanted(1400))
    fail(site, **wanted(1300))
    site.changes(**wanted(1400))
    site.leaves_alone(mode="rollback")


def test_a_network_that_had_failed_takes_no_other_further_back(site):
    fail(site, host_networks=[backup(1400)])
    site.changes(**wanted(1400))
    site.changes(host_networks=[storage(1300), backup(1300)])
    site.converges(mode="rollback")
    assert (mtus(site), mtus(site, "ens5.8")) == ([1400] * 4, [1500] * 4)


def test_undoing_a_change_of_layout_keeps_the_edit_that_it_finished(site):
    edited = [storage(1400), backup()]
    fail(site, "wk-2", host_networks=edited)
    site.changes(host_networks=edited, layout="per_node")
    site.converges(mode="rollback")
    assert mtus(site) == [1400] * 4


def test_the_revision_that_each_network_goes_back_to_is_kept(site):
    fail(site, host_networks=[backup(1400)])
    for mtu in range(1400, 1410):
        site.changes(**wanted(mtu))
    site.changes(host_networks=[storage(1300), backup(1300)])
    assert 1 in outcomes(site)
    site.converges(mode="rollback")
    assert (mtus(site), mtus(site, "ens5.8")) == ([1409] * 4, [1500] * 4)


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_heal_hands_out_no_rollback_that_has_reached_no_node(site, layout):
    site.changes(host_networks=[storage(1400), backup()], layout=layout)
    site.changes(**wanted(1300))
    fail(site, mode="rollback")
    site.add_node("wk-5")
    site.fails("node-not-healed", mode="heal", naming=["storage", "wk-1", "wk-5"])
    assert (mtus(site), "wk-5" in site.having("ens5.7")) == ([1300] * 4, False)
