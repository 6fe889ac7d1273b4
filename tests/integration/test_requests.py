"""What a run asks of the API server. `make bench` has the same counts at full size, with time and memory."""

import time

import pytest
from scenario import amber, teal

from lab import kube


def asked(lab, mark):
    targets = (event.get("objectRef", {}) for event in lab.server.audit.since(mark))
    return [(each.get("resource"), each.get("name")) for each in targets if each]


@pytest.mark.lab(workers=["wk-1"])
def test_a_rerun_asks_no_more_for_more_nodes_and_tenants(lab, net):
    def rerun(*tenants):
        net.changes(*tenants)
        mark = lab.server.audit.mark()
        assert net.leaves_alone(*tenants)["fresh"]
        return asked(lab, mark)

    few = rerun(amber())
    for name in ("wk-2", "wk-3", "wk-4"):
        lab.add_node(name)
    assert rerun(amber(), teal()) == few
    assert len(few) <= 20


def test_a_wait_on_one_node_fetches_no_other_nodes_state(lab, net):
    def listen():
        while "wk-1" in fetched or "wk-3" in fetched or not fetched:  # until the run has seen the other two done
            lab.settle()
            fetched[:] = states_fetched_in(1.5)
        fetched[:] = states_fetched_in(5)
        lab.release_vrf("wk-2")

    def states_fetched_in(seconds):
        mark = lab.server.audit.mark()
        time.sleep(seconds)
        return [name for resource, name in asked(lab, mark) if resource == kube.NNS.plural]

    fetched = []
    lab.hold_vrf("wk-2")
    with net.meanwhile(lambda: len(net.having("ens5.110")) == 2, listen):
        assert not net.changes(amber())["fresh"]
    assert set(fetched) == {"wk-2"}
