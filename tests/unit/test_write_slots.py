"""The cap on policies in flight."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._converge import waiting, write_slots
from steering import mtus, storage, zoned_site

THREE_NETWORKS = [storage(name=f"net-{tag}", tag=tag) for tag in (7, 8, 9)]


def test_many_policies_of_a_few_nodes_leave_room_for_other_nodes():
    slots = write_slots.WriteSlots()
    granted = [[slots.take(f"wk-{node}") for _ in range(10)].count(True) for node in range(120)]
    assert granted == [10] * 10 + [1] * 100 + [0] * 10
    slots.release("wk-0")
    assert (slots.take("wk-0"), slots.take("wk-119")) == (False, True)


@pytest.mark.parametrize("cap", [1, 2, 4])
def test_a_batch_writes_no_more_than_the_cap_before_it_looks(monkeypatch, cap):
    monkeypatch.setattr(write_slots, "MOST_IN_FLIGHT", cap)
    site, unseen = zoned_site(), [0]
    serve = site._serve

    def counting(method, kind, key, query, *rest):
        if kind.plural == "nodenetworkconfigurationenactments":
            unseen.append(0)
        elif kind.plural == "nodenetworkconfigurationpolicies" and method == "PATCH" and "dryRun" not in query:
            unseen[-1] += 1
        return serve(method, kind, key, query, *rest)

    site._serve = counting
    site.changes(host_networks=THREE_NETWORKS, batch=["100%"])
    assert (max(unseen), sum(unseen), mtus(site, "ens5.9")) == (cap, 12, [1500] * 4)


def test_a_node_whose_report_lags_holds_no_slot(monkeypatch):
    monkeypatch.setattr(write_slots, "MOST_IN_FLIGHT", 1)
    site = zoned_site()
    publish = site._publish
    site._publish = lambda name: name == "wk-1" or publish(name)
    site.fails("node-state-differs", host_networks=[storage()], batch=["100%"], naming=["wk-1"])
    assert mtus(site) == [1500] * 4


def test_the_queued_policies_count_as_one_blocker(monkeypatch):
    monkeypatch.setattr(write_slots, "MOST_IN_FLIGHT", 1)
    counts, awaited = [], waiting._awaited
    monkeypatch.setattr(waiting, "_awaited", lambda blockers: counts.append(len(blockers)) or awaited(blockers))
    zoned_site().changes(host_networks=THREE_NETWORKS, batch=["100%"])
    assert max(counts) <= 3  # beside one that is applied and one whose report is awaited
