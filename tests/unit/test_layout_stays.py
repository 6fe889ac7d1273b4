"""A run that names no layout moves nothing. tests/unit/test_handler_load.py has the choice by size."""

import itertools
from datetime import datetime, timedelta, timezone

import pytest
from faults import Killed
from hosts import network
from rollouts import three, trunk
from scenario import WORKER, finding
from steering import as_release_1_stored_it, storage
from tables import Site

from golden import product
from lab import kube

PER_NODE, PER_NETWORK = "per_node", "per_network"
WORKERS = ["wk-1", "wk-2"]
EXTRA = storage(name="extra", tag=8)


class DatedSite(Site):
    """Gives each policy its time of creation, and can kill a run after a number of writes of policies."""

    def __init__(self):
        self.writes_left, self._created = None, 0
        super().__init__(workers=WORKERS)

    def __call__(self, method, url, headers, body):
        if self.writes_left == 0:
            raise Killed
        response = super().__call__(method, url, headers, body)
        if method != "GET" and "dryRun" not in url and "nodenetworkconfigurationpolicies" in url and self.writes_left:
            self.writes_left -= 1
        return response

    def _store(self, kind, key, item):
        if item and kind == kube.NNCP:
            self._created += 1
            time = datetime(2027, 1, 1, tzinfo=timezone.utc) + timedelta(minutes=self._created)
            item["metadata"].setdefault("creationTimestamp", f"{time:%Y-%m-%dT%H:%M:%SZ}")
        super()._store(kind, key, item)

    def kill_after(self, writes, **options):
        """Returns whether the run had that many to make."""
        self.writes_left = writes
        try:
            self.run(batch=[1], **options)
        except Killed:
            return True
        finally:
            self.writes_left = None
            self.objects[kube.LEASE].clear()
            self.sleep(1)
        return False


def having(layout, variables=None):
    site = DatedSite()
    site.changes(**(variables or three()), layout=layout)
    return site


def names(site):
    return {name for _namespace, name in site.objects[kube.NNCP]}


def bundles(site):
    return {name for name in names(site) if "all-host-networks" in name}


def truth(site):
    return {name: machine.state() for name, machine in site.machines.items()}


def assert_nothing_moves(site, variables):
    site.leaves_alone(**variables)
    site.leaves_alone(**variables, mode="heal")
    assert site.succeeds(module="network_info", **variables)["ready"]
    exported = site.succeeds(module="export")
    assert exported["findings"] == []
    assert site.plans(**exported["variables"])["plan"] == []


@pytest.mark.parametrize("layout", [PER_NODE, PER_NETWORK])
def test_an_edit_a_partial_run_and_a_removal_keep_the_layout(layout):
    site = having(layout)
    before = names(site)
    assert_nothing_moves(site, three())
    site.converges(**three(1400))
    site.succeeds(host_networks=[storage(1300)], partial=True, limit="wk-1")
    assert names(site) == before
    site.converges(host_networks=[storage()], state="absent")
    assert names(site) == {name for name in before if "storage" not in name}


@pytest.mark.parametrize(("layout", "count"), [(PER_NODE, 3), (PER_NETWORK, 12)])
def test_a_new_network_and_a_new_node_follow_what_is_stored(layout, count):
    site = having(layout)
    site.converges(host_networks=[EXTRA], partial=True)
    site.add_node("wk-3")
    site.converges(host_networks=[*three()["host_networks"], EXTRA])
    assert len(names(site)) == count


def test_another_owner_follows_only_what_it_adopts():
    site = having(PER_NODE, {"host_networks": [storage()]})
    site.converges(host_networks=[EXTRA], owner="second")
    assert (len(names(site)), len(bundles(site))) == (4, 2)
    site.converges(host_networks=[storage()], owner="third", adopt=True)
    assert (len(names(site)), len(bundles(site))) == (4, 2)


def test_a_move_of_one_network_stays_one_of_that_network():
    site = having(PER_NETWORK)
    site.changes(host_networks=[storage()], partial=True, layout=PER_NODE)
    assert_nothing_moves(site, three())
    site.add_node("wk-3")
    site.converges(**three())
    assert (len(names(site)), len(bundles(site))) == (9, 3)


@pytest.mark.parametrize(("first", "second"), [(PER_NETWORK, PER_NODE), (PER_NODE, PER_NETWORK)])
def test_a_move_of_one_node_is_neither_undone_nor_carried_further(first, second):
    site = having(first)
    site.succeeds(**three(), layout=second, limit="wk-1")
    assert site.succeeds(**three())["plan"] == []
    assert (len(names(site)), len(bundles(site))) == (4, 1)
    assert_nothing_moves(site, three())


@pytest.mark.parametrize(("first", "second"), [(PER_NETWORK, PER_NODE), (PER_NODE, PER_NETWORK)])
def test_a_killed_move_keeps_what_it_has_made(first, second):
    for writes in itertools.count(1):
        site = having(first)
        old, before = names(site), truth(site)
        if not site.kill_after(writes, **three(), layout=second):
            break
        made = names(site) - old
        site.succeeds(**three())
        assert names(site) - old == made, writes
        assert truth(site) == before
        assert_nothing_moves(site, three())
        site.succeeds(**three(), layout=second)
        assert (names(site) & old, truth(site)) == (set(), before)
    assert writes > 6


def test_the_bundle_of_a_deleted_node_does_not_outvote_a_later_move():
    site = having(PER_NODE)
    site.edit(kube.NODE, "wk-2", None)
    del site.machines["wk-2"]
    site.changes(**three(), layout=PER_NETWORK)
    site.add_node("wk-3")
    site.converges(host_networks=[*three()["host_networks"], EXTRA])
    assert ["wk-2" in name for name in bundles(site)] == [True]


def test_a_policy_that_fits_no_bundle_does_not_count_as_a_layout():
    middle = network("middle", shared=True, vlans=[{"parent": "bond1", "id": 5}])
    site = having(PER_NODE, {"host_networks": [trunk(), middle, storage()]})
    assert site.succeeds(module="export")["variables"]["layout"] == PER_NODE
    site.add_node("wk-3")
    site.succeeds(host_networks=[trunk()], partial=True)
    assert len([name for name in names(site) if "trunk" in name]) == 3


def test_a_rollback_undoes_a_move_to_bundles():
    site = having(None)
    site.changes(**three(1400), layout=PER_NODE)
    site.converges(mode="rollback")
    assert (bundles(site), site.link("ens5.7")["mtu"]) == (set(), 1500)


def test_a_rollback_to_a_revision_that_names_no_layout_keeps_the_bundles():
    site = having(None)
    as_release_1_stored_it(site)
    site.changes(**three(1400), layout=PER_NODE)
    result = site.converges(mode="rollback")
    assert (names(site), site.link("ens5.7")["mtu"]) == (bundles(site), 1500)
    assert "per_node" in finding(result, "not-put-back")["message"]


def test_a_revision_remembers_the_layout_of_the_one_before():
    site = having(PER_NODE)
    site.changes(**three(1400))
    site.changes(**three(1300), layout=PER_NETWORK)
    site.converges(mode="rollback")
    assert (names(site), site.link("ens5.7")["mtu"]) == (bundles(site), 1400)


def test_heal_restores_deleted_bundles_as_bundles():
    site = having(PER_NODE)
    before = names(site)
    site.edit(kube.NNCP, "day2net", None)
    site.objects[kube.NNCE].clear()
    site.converges(mode="heal")
    assert names(site) == before


def test_a_render_follows_the_last_one():
    nodes = dict.fromkeys(WORKERS, WORKER)
    bundled = product.manifests({**three(), "layout": PER_NODE}, nodes)
    assert product.manifests(three(), nodes, bundled) == bundled
    grown = {"host_networks": [*three()["host_networks"], EXTRA]}
    assert len(product.manifests(grown, {**nodes, "wk-3": WORKER}, bundled)) == 3


def test_a_rollback_does_not_finish_a_move_that_came_before_its_revision():
    site = having(PER_NETWORK)
    site.succeeds(**three(), layout=PER_NODE, limit="wk-1")
    before = names(site)
    site.changes(**three(1400))
    site.changes(**three(1300))
    site.converges(mode="rollback")
    assert (names(site), site.link("ens5.7")["mtu"]) == (before, 1400)
