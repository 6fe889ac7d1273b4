"""Switching on what the variables need, and waiting for the cluster to roll."""

import pytest
from playbook import CHECKOUT, run_playbook
from scenario import SHORT, amber, findings
from tenants import Tenants, evpn

from lab import kube
from lab.network_operator import FRR_KINDS, Switches
from lab.world import Timing

pytestmark = pytest.mark.lab(workers=["wk-1"])
ALL_ON = Switches(frr=True, route_advertisements=True, gateway="local", forwarding="Global")
# The lag outlasts a poll, so that a run which trusts the ClusterOperator ends too early.
LATE = Timing(operator_lag=1.5)
freshly_installed = pytest.mark.lab(
    frr=False,
    route_advertisements=False,
    gateway="shared",
    forwarding="Restricted",
    without=[*FRR_KINDS, kube.RA, kube.VTEP],
    timing=LATE,
)


class Prepare(Tenants):
    def run(self, **options):
        mark = self.lab.server.audit.mark()
        result = self.driver.run("prepare", **{"patience": 20, **options})
        self.writes = self.lab.server.audit.writes_since(mark)
        return result


@pytest.fixture
def prepare(lab, driver):
    lab.grant_prepare()
    return Prepare(lab, driver)


def spec(lab):
    return lab.client.get(kube.NETWORK_OPERATOR, "cluster")["spec"]


def assert_rolled(lab):
    assert Switches.of(spec(lab)) == ALL_ON
    assert lab.operator.rollouts
    for daemons in lab.client.items(kube.DAEMON_SET):
        if kube.name_of(daemons) in lab.operator.rollouts:
            status = daemons["status"]
            assert status["observedGeneration"] == daemons["metadata"]["generation"]
            assert status["updatedNumberScheduled"] == status["numberAvailable"] == 2
    with lab.loop.lock:
        assert not lab.operator.rolling


@freshly_installed
def test_apply_points_to_prepare_which_shows_switches_and_waits(lab, tenants, prepare):
    theirs = [{"name": "theirs", "type": "Raw", "rawCNIConfig": "{}"}]
    lab.client.patch(kube.NETWORK_OPERATOR, "cluster", {"spec": {"additionalNetworks": theirs}})
    before = spec(lab)
    for variables in ({"evpn": evpn()}, {"vrf_lite": [amber()]}):
        refusal = tenants.run(**variables)
        assert refusal["failed"]
        assert "prepare" in refusal["msg"]
        assert tenants.writes == []

    plan = prepare.succeeds(evpn=evpn(), check_mode=True)
    assert (plan["changed"], prepare.writes) == (True, [])
    assert "ovnkube-node" in str(findings(plan, "cluster-will-roll"))
    assert "routingViaHost" in str(plan["diff"])

    prepare.changes(evpn=evpn())
    assert_rolled(lab)
    assert lab.operator.rollouts == ["frr-k8s", "ovnkube-node"]
    for kept in ("additionalNetworks", "clusterNetwork", "serviceNetwork"):
        assert spec(lab)[kept] == before[kept]
    assert spec(lab)["defaultNetwork"]["ovnKubernetesConfig"]["mtu"] == 1400
    assert findings(prepare.leaves_alone(evpn=evpn()), "cluster-will-roll") == []
    tenants.changes(evpn=evpn())
    tenants.assert_joined()


@pytest.mark.lab(forwarding="Restricted", timing=LATE)
def test_a_switch_that_shows_only_in_the_rollout_is_awaited(lab, prepare):
    prepare.leaves_alone(host_networks=[{"name": "plain", "ethernets": [{"name": "ens5", "mtu": 9000}]}])
    prepare.changes(vrf_lite=[amber()])
    assert_rolled(lab)
    assert lab.operator.rollouts == ["ovnkube-node"]


@pytest.mark.lab(gateway="shared")
def test_a_stuck_rollout_fails_and_a_rerun_waits_for_it(lab, prepare):
    lab.hold_rollout()
    prepare.fails("rollout-not-finished", vrf_lite=[amber()], patience=SHORT, naming=["ovnkube-node"])
    prepare.fails("rollout-not-finished", vrf_lite=[amber()], patience=1)
    lab.hold_rollout(False)
    assert prepare.leaves_alone(vrf_lite=[amber()])["ready"]
    assert_rolled(lab)


@pytest.mark.lab(gateway="shared")
def test_the_everyday_role_cannot_roll_the_cluster(lab, driver):
    Prepare(lab, driver).fails("missing-permission", vrf_lite=[amber()], naming=["day2net-prepare"])
    assert Switches.of(spec(lab)).gateway == "shared"


@freshly_installed
def test_the_playbook(lab, tmp_path):
    lab.grant_prepare()
    variables = f"@{CHECKOUT / 'examples' / 'all-networks.yml'}"
    run = run_playbook("day2net.cluster.prepare", "-e", variables, workdir=tmp_path, env={"KUBECONFIG": lab.kubeconfig})
    assert (run.result["changed"], run.result["ready"]) == (True, True)
    assert "ovnkube-node" in run.output
    assert_rolled(lab)
