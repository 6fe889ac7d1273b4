"""A role that cannot see workloads, against the real API server's RBAC."""

import contextlib
import json

from hosts import network
from scenario import finding, findings, two_workers

from lab import kube
from lab.pods import Pods

pytestmark = two_workers
UNSEEN = "workloads-not-checked"
STORAGE = network(vlans=[{"parent": "ens5", "id": 7}])
GONE = {"name": "storage", "state": "absent"}


@contextlib.contextmanager
def role_without(lab, group, resource):
    shipped = lab.client.get(kube.CLUSTER_ROLE, "day2net")["rules"]
    review = {
        "spec": {"user": "operator", "resourceAttributes": {"verb": "list", "group": group, "resource": resource}}
    }

    def may_list():
        answer = lab.client.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
        return answer["status"]["allowed"]

    rules = [{**rule, "resources": [name for name in rule["resources"] if name != resource]} for rule in shipped]
    lab.client.patch(kube.CLUSTER_ROLE, "day2net", {"rules": [rule for rule in rules if rule["resources"]]})
    try:
        kube.until(lambda: not may_list(), "the edit to count")
        yield
    finally:
        lab.client.patch(kube.CLUSTER_ROLE, "day2net", {"rules": shipped})
        kube.until(may_list, "the shipped role to count")


def test_a_vlan_stays_under_a_pod_that_the_user_may_not_list(lab, hosts):
    hosts.changes(STORAGE)
    with Pods(lab) as pods:
        pods.add("shop", "web", ["wk-1"], networks="fast")
        config = json.dumps({"cniVersion": "0.3.1", "type": "macvlan", "master": "ens5.7"})
        lab.client.apply(kube.NAD, kube.NAD.new("fast", "shop", spec={"config": config}))

        with role_without(lab, "kubevirt.io", "virtualmachines"):  # which this cluster does not have
            assert findings(hosts.refuses("cuts-workloads", GONE), UNSEEN) == []
        with role_without(lab, "", "pods"):
            hosts.leaves_alone(STORAGE)
            hosts.refuses(UNSEEN, GONE, naming=["pods"])
            assert hosts.having("ens5.7") == ["wk-1", "wk-2"]
            assert finding(hosts.changes(GONE, accept=[UNSEEN]), UNSEEN)["severity"] == "warning"
