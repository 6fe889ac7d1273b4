"""A user who has one shipped role and nothing else."""

import contextlib

import yaml
from playbook import CHECKOUT

from lab import kube


@contextlib.contextmanager
def granted(lab, file):
    """Yields the user's kubeconfig."""
    role = yaml.safe_load((CHECKOUT / "rbac" / file).read_text())
    name, rule = role["metadata"]["name"], role["rules"][0]
    subjects = [{"kind": "User", "name": "reader"}]
    binding = kube.CLUSTER_ROLE_BINDING.new(name, roleRef={"kind": "ClusterRole", "name": name}, subjects=subjects)
    asked = {
        "verb": rule["verbs"][-1],
        "group": rule["apiGroups"][0],
        "resource": rule["resources"][0],
        "name": "cluster",
    }

    def is_allowed():
        review = {"spec": {"user": "reader", "resourceAttributes": asked}}
        return lab.client.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)["status"][
            "allowed"
        ]

    lab.client.apply(kube.CLUSTER_ROLE, role)
    lab.client.apply(kube.CLUSTER_ROLE_BINDING, binding)
    try:
        kube.until(is_allowed, "the binding to count")
        yield lab.server.kubeconfig_for("reader")
    finally:
        lab.client.delete(kube.CLUSTER_ROLE_BINDING, name)
