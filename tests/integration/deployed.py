"""What `kubectl apply -k` makes of deploy/watch, and the ServiceAccount that it gives the watcher."""

import contextlib
import json

from playbook import CHECKOUT, run_command

from lab import kube
from lab.binaries import kubectl

WATCH = CHECKOUT / "deploy" / "watch"
NAME = "day2net-watch"  # of the namespace, the ServiceAccount and the Deployment


def as_administrator(lab, *arguments):
    """Run the real kubectl, and return what it printed."""
    command = (kubectl(), "--kubeconfig", lab.admin_kubeconfig, "--cache-dir", lab.server.workdir / "kubectl")
    return run_command(*command, *arguments, cwd=CHECKOUT).stdout


@contextlib.contextmanager
def installed(lab, folder=WATCH / "base"):
    """Install the watcher's objects, and yield a kubeconfig with its ServiceAccount's token. No pod runs."""
    as_administrator(lab, "apply", "--kustomize", folder)
    try:
        kube.until(lambda: may(lab, "list", "secrets", "day2net"), "the bindings to count")
        kube.until(lambda: may(lab, "list", "nodes") and may(lab, "patch", "nodes"), "the bindings to count")
        yield _kubeconfig(lab)
    finally:
        as_administrator(lab, "delete", "--kustomize", folder, "--ignore-not-found", "--wait=false")


def may(lab, verb, resource, namespace="", group=""):
    asked = {"verb": verb, "group": group, "resource": resource, "namespace": namespace}
    review = {"spec": {"user": f"system:serviceaccount:{NAME}:{NAME}", "resourceAttributes": asked}}
    return lab.client.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)["status"]["allowed"]


def _kubeconfig(lab):
    answer = lab.client.request("POST", kube.SERVICE_ACCOUNT.path(NAME, NAME) + "/token", {"spec": {}})
    config = json.loads(lab.kubeconfig.read_text())
    config["users"][0]["user"] = {"token": answer["status"]["token"]}
    path = lab.server.workdir / f"{NAME}.kubeconfig"
    path.touch(mode=0o600)
    path.write_text(json.dumps(config))
    return path
