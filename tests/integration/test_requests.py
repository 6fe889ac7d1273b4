"""What a run asks of the API server. `make bench` has the same counts at full size, with time and memory."""

import pytest
from scenario import amber, teal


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
