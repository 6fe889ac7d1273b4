"""A user who has one shipped file's roles and nothing else."""

import contextlib

import yaml
from playbook import CHECKOUT

from lab import kube


@contextlib.contextmanager
def granted(lab, file):
    """Yields the user's kubeconfig. The file's first role is bound everywhere, and a second one in `day2net`."""
    everywhere, *namespaced = yaml.safe_load_all((CHECKOUT / "rbac" / file).read_text())
    with contextlib.ExitStack() as stack:
        stack.enter_context(_bound(lab, everywhere))
        for role in namespaced:
            stack.enter_context(_bound(lab, role, "day2net"))
        yield lab.server.kubeconfig_for("reader")


@contextlib.contextmanager
def _bound(lab, role, namespace=None):
    name, rule = role["metadata"]["name"], role["rules"][0]
    kind = kube.ROLE_BINDING if namespace else kube.CLUSTER_ROLE_BINDING
    subjects = [{"kind": "User", "name": "reader"}]
    binding = kind.new(name, namespace, roleRef={"kind": "ClusterRole", "name": name}, subjects=subjects)
    asked = {
        "verb": rule["verbs"][-1],
        "group": rule["apiGroups"][0],
        "resource": rule["resources"][0],
        "name": "cluster",
        "namespace": namespace or "",
    }

    def is_allowed():
        review = {"spec": {"user": "reader", "resourceAttributes": asked}}
        answer = lab.client.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
        return answer["status"]["allowed"]

    lab.client.apply(kube.CLUSTER_ROLE, role)
    lab.client.apply(kind, binding)
    try:
        kube.until(is_allowed, "the binding to count")
        yield
    finally:
        lab.client.delete(kind, name, namespace)
