"""day2net_routed on a real API server, with the shipped RBAC roles and the lab's operators."""

import pytest
from routed import CONSENTS, DEFAULT, ROUTER
from scenario import one_worker, written
from tenants import example

from lab import kube

pytestmark = pytest.mark.slow


@one_worker
@pytest.mark.lab(gateway="shared")
def test_the_example_and_the_default_network_converge_and_go(lab, net):
    wanted = example("routed-networks.yml")["routed"]
    wanted["networks"].append(DEFAULT)
    net.converges(routed=wanted, accept=CONSENTS)
    assert [plural for _verb, plural, _name in written(net.writes)][-3:] == [
        kube.FRR_CONFIG.plural,
        kube.RA.plural,
        kube.RA.plural,
    ]
    for node in ("cp-1", "wk-1"):
        assert lab.sessions(node) == {("", ROUTER["address"]): "Established"}
        sent = net.router(node, "").neighbors[ROUTER["address"]].advertised
        assert sorted(prefix[:6] for prefix in sent) == ["10.128", "10.20."]

    net.converges(routed={**wanted, "state": "absent"}, state="absent", remove=["all"], accept=["advertisement-in-use"])
    assert [plural for _verb, plural, _name in written(net.writes)] == [
        kube.RA.plural,
        kube.RA.plural,
        kube.FRR_CONFIG.plural,
        kube.CUDN.plural,
    ]
    net.assert_nothing_left()
