"""The drain against the real API server's evictions and budgets, with the shipped role alone."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._kube.client import Client
from ansible_collections.day2net.cluster.plugins.module_utils._kube.connection import connect
from ansible_collections.day2net.cluster.plugins.module_utils._kube.drain import Drain
from rights import granted
from scenario import two_workers

from lab import kube
from lab.kubevirt import KubeVirt
from lab.pods import Pods

pytestmark = two_workers
HANDLER = "openshift-nmstate/nmstate-handler-wk-1"


@pytest.fixture
def pods(lab):
    with Pods(lab) as running:
        yield running


@pytest.fixture
def drain(lab):
    """Makes a drain of wk-1, which is cordoned."""
    lab.client.patch(kube.NODE, "wk-1", {"spec": {"unschedulable": True}})
    with granted(lab, "day2net-bond-primary.yml") as kubeconfig:
        client = Client(connect(kubeconfig=str(kubeconfig)), Progress(), patience=60)
        yield lambda patience=60, **accepted: Drain(client, Progress(), "wk-1", patience, force=False, **accepted)


@pytest.mark.parametrize("before_1_5", [False, True])
def test_pods_leave_within_their_budgets_and_vms_side_by_side(pods, drain, before_1_5):
    with KubeVirt(pods, before_1_5=before_1_5) as virt:
        pods.add("shop", "web", ["wk-1", "wk-1", "wk-2"])
        pods.add_budget("shop", "web", {"app": "web"}, maxUnavailable=1)
        pods.add("shop", "queue", ["wk-1"], controller="StatefulSet")
        pods.add("shop", "agent", ["wk-1"], controller="DaemonSet")
        pods.add("shop", "limpet", ["wk-1"], tolerates_cordon=True)
        vms = [virt.add_vm("shop", name, "wk-1", hotplug=name == "a", failures=int(name == "b")) for name in "abc"]
        before = pods.on("wk-1")
        assert drain().check() == []
        assert (pods.on("wk-1"), [vm for vm in vms if vm.is_marked]) == (before, [])

        virt.held = True
        pods.controllers.append(lambda: setattr(virt, "held", virt.most_at_once < 2))
        assert drain().run() is True
        assert [name.split("-new")[0] for name in pods.on("wk-1")] == [HANDLER, "shop/agent-0", "shop/limpet"]
        assert ([vm.node for vm in vms], virt.shut_down, virt.most_at_once) == (["wk-2"] * 3, [], 2)
        assert pods.ended.count("shop/queue-0") == 1


def test_what_cannot_leave_is_named_and_holds_up_nothing_else(pods, drain):
    with KubeVirt(pods) as virt:
        pods.add("shop", "api", ["wk-1"])
        pods.add_budget("shop", "strict", {"app": "api"}, minAvailable=1)
        pods.add("shop", "cache", ["wk-1"])
        for name in ("one", "two"):
            pods.add_budget("shop", name, {"app": "cache"}, maxUnavailable=1)
        pods.add("shop", "web", ["wk-1"])
        virt.add_vm("shop", "gpu", "wk-1", migratable=False)
        virt.add_vm("shop", "lax", "wk-1", strategy="LiveMigrateIfPossible", migratable=False)
        assert [(finding.code, finding.message) for finding in drain().check()] == [
            (
                "pod-cannot-be-evicted",
                "The API server will not evict pod shop/cache-0: more than one PodDisruptionBudget selects it",
            ),
            ("vm-cannot-migrate", "VM shop/gpu must migrate to leave wk-1, and cannot"),
            ("vm-would-shut-down", "VM shop/lax would shut down to leave wk-1"),
        ]
        with pytest.raises(RunError, match="shop/lax would shut down"):
            drain().run()
        assert (pods.ended, virt.shut_down) == ([], [])

        with pytest.raises(RunError) as raised:
            drain(patience=0.5, stop_vms=True).run()
        for obstacle in ("The disruption budget strict needs 1", "pod shop/cache-0: more", "VM shop/gpu: it cannot"):
            assert obstacle in str(raised.value)
        pods.lab.settle()
        assert ("shop/web-0" in pods.ended, virt.shut_down) == (True, ["shop/lax"])
