"""Commands on a node through the API: a privileged pod there, and exec into it."""

from __future__ import annotations

import contextlib
import json
import uuid
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from .._base.documents import Json, dicts_at, dig
from .._base.findings import Finding, RunError
from .._base.progress import Progress
from .._objects.network import object_name
from .._objects.resources import ACCESS_LABEL, NAMESPACE, POD, ApiKind
from .client import ApiError, Client, Stream

# A pod that a killed run leaves behind ends by itself, and the next run sweeps it up.
_LIFETIME_SECONDS = 1800
_HOPELESS = ("ErrImageNeverPull", "ImagePullBackOff", "InvalidImageName", "CreateContainerError", "CrashLoopBackOff")
_ON_THE_HOST = (
    # The image's environment would decide which of the node's programs are found.
    *("chroot", "/host", "/usr/bin/env", "-i", "HOME=/root"),
    "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    *("nsenter", "--target", "1", "--mount", "--uts", "--ipc", "--net", "--"),
)
# The exec protocol cannot close standard input, so the command is given exactly its length. tail holds that back until
# all has arrived: a command that writes or ends before it has read everything would block or break the sending.
_WITH_INPUT = ("/bin/sh", "-c", 'head -c "$0" | tail -c "$0" | "$@"')
_NAMESPACE_METADATA = {
    "labels": {
        **{f"pod-security.kubernetes.io/{mode}": "privileged" for mode in ("enforce", "audit", "warn")},
        "security.openshift.io/scc.podSecurityLabelSync": "false",
    },
    "annotations": {"openshift.io/node-selector": ""},
}
_STDIN, _STDOUT, _STDERR, _STATUS = range(4)
_FRAME_BYTES = 32768
_ACCESS_REVIEW = ApiKind("SelfSubjectAccessReview", "authorization.k8s.io/v1", "selfsubjectaccessreviews")
_PERMISSIONS = (("create", "pods"), ("patch", "pods"), ("get", "pods/exec"))
_BIND_ROLE = "Apply rbac/day2net-node-access.yml, and bind its roles to the user."


class Outcome(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes


def access_failure(node: str, reason: str) -> RunError:
    return RunError(Finding("node-access-failed", "No command can be run on the node", node=node, detail=reason[:300]))


class NodePods:
    def __init__(self, client: Client, progress: Progress, namespace: str, image: str, patience: float) -> None:
        self._client = client
        self._progress = progress
        self._namespace = namespace
        self._image = image
        self._patience = patience
        self._run_id = uuid.uuid4().hex
        self._nodes: set[str] = set()
        self._is_prepared = False

    def _name(self, node: str) -> str:
        return object_name("day2net", node, unique_to=(self._run_id, node))

    def missing_permissions(self) -> list[Finding]:
        """Asked for, since an exec has no dry run."""
        lacking = [f"{verb} {resource}" for verb, resource in _PERMISSIONS if not self._may(verb, resource)]
        message = f"To reach nodes, the user must be allowed to {', '.join(lacking)} in {self._namespace}"
        return [Finding("missing-permission", message, _BIND_ROLE)] if lacking else []

    def _may(self, verb: str, resource: str) -> bool:
        plural, _slash, part = resource.partition("/")
        asked = {"verb": verb, "resource": plural, "subresource": part, "namespace": self._namespace}
        return bool(dig(self._client.review(_ACCESS_REVIEW, spec={"resourceAttributes": asked}), "status", "allowed"))

    def dry_run(self, node: str) -> None:
        """Raise if the API server would refuse the pod. An access review asks only about RBAC permissions."""
        if self._nodes:
            return  # a real one has been tried
        has_namespace = self._has_namespace()
        if not has_namespace:
            self._write_namespace(dry_run=True)
        try:
            self._write_pod(node, dry_run=True)
        except ApiError as error:
            is_fixed_by_prepare = error.status == 404 or "violates PodSecurity" in error.message
            if has_namespace or not is_fixed_by_prepare:
                raise

    def _has_namespace(self) -> bool:
        """Return whether the namespace exists, and admits privileged pods on any node."""
        stored = self._client.get(NAMESPACE, self._namespace)
        parts = _NAMESPACE_METADATA.items()
        return all(
            dig(stored, "metadata", part, key) == value for part, wanted in parts for key, value in wanted.items()
        )

    def _write_namespace(self, dry_run: bool = False) -> None:
        metadata = {"name": self._namespace, **_NAMESPACE_METADATA}
        manifest = {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}
        self._client.apply(NAMESPACE, NAMESPACE.path(self._namespace), manifest, dry_run)

    def prepare(self) -> None:
        if self._is_prepared:
            return
        if not self._has_namespace():
            self._write_namespace()
        for pod in self._client.list(POD, dict, namespace=self._namespace, selector=ACCESS_LABEL):
            if _has_ended(pod):
                self._delete(pod["metadata"]["name"])
        self._is_prepared = True

    def run(self, node: str, command: Sequence[str], given: bytes = b"", seconds: float = 120) -> Outcome:
        self.prepare()
        self._await_pod(node)
        words = [*_ON_THE_HOST, *((*_WITH_INPUT, str(len(given))) if given else ()), *command]
        query = [("stdin", str(bool(given)).lower()), ("stdout", "true"), ("stderr", "true")]
        url = f"{POD.path(self._name(node), self._namespace)}/exec?{urlencode(query + [('command', w) for w in words])}"
        try:
            with contextlib.closing(self._client.stream(url, seconds)) as stream:
                return _exchange_frames(stream, given)
        except ConnectionError as error:
            if "status 403" in str(error):
                raise RunError(Finding("missing-permission", "The user may not exec into pods", _BIND_ROLE)) from None
            raise access_failure(node, str(error)) from None

    def close(self) -> None:
        for node in sorted(self._nodes):
            # The pod ends by itself in any case, and an error here would hide the run's own error.
            with contextlib.suppress(RunError):
                self._delete(self._name(node))
        self._nodes.clear()

    def _delete(self, name: str) -> None:
        # With no grace period, the object is deleted even while its node is down.
        self._client.delete(POD, name, self._namespace, gracePeriodSeconds="0")

    def _await_pod(self, node: str) -> None:
        deadline = self._progress.now() + self._patience
        while True:
            pod = self._client.get(POD, self._name(node), self._namespace) or self._create(node)
            container = _container_status(pod)
            if _has_ended(pod):
                self._delete(self._name(node))
            elif "running" in (container.get("state") or {}):
                return
            reason = _why_waiting(container)
            if self._progress.now() >= deadline or _will_never_start(container):
                raise access_failure(node, f"its pod does not run: {reason}")
            self._progress.remind(f"Waiting for the pod on {node}: {reason}")
            self._progress.sleep(1)

    def _create(self, node: str) -> Json:
        self._nodes.add(node)
        return self._write_pod(node)

    def _write_pod(self, node: str, dry_run: bool = False) -> Json:
        container = {
            "name": "node",
            "image": self._image,
            "imagePullPolicy": "IfNotPresent",
            "command": ["sleep", str(_LIFETIME_SECONDS)],
            "securityContext": {"privileged": True, "runAsUser": 0},
            "volumeMounts": [{"name": "host", "mountPath": "/host"}],
        }
        spec = {
            "nodeName": node,
            "hostPID": True,
            "hostNetwork": True,
            "restartPolicy": "Always",  # so that it returns after a reboot
            "activeDeadlineSeconds": _LIFETIME_SECONDS,
            "terminationGracePeriodSeconds": 0,
            "automountServiceAccountToken": False,
            "tolerations": [{"operator": "Exists"}],
            "volumes": [{"name": "host", "hostPath": {"path": "/"}}],
            "containers": [container],
        }
        metadata = {"name": self._name(node), "namespace": self._namespace, "labels": {ACCESS_LABEL: "true"}}
        manifest = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
        try:
            return self._client.apply(POD, POD.path(self._name(node), self._namespace), manifest, dry_run)
        except ApiError as error:
            if error.is_forbidden:
                raise RunError(Finding("missing-permission", error.finding.message, _BIND_ROLE)) from None
            if "looking up service account" in error.message:
                return {}  # a new namespace gets its default account a moment later
            raise


def _has_ended(pod: Json) -> bool:
    return dig(pod, "status", "phase") in ("Failed", "Succeeded")


def _container_status(pod: Json) -> Json:
    return next(iter(dicts_at(pod, "status", "containerStatuses")), {})


def _why_waiting(container: Json) -> str:
    waiting = dig(container, "state", "waiting") or {}
    return f"{waiting.get('reason', 'it has not started')} {waiting.get('message', '')}".strip()


def _will_never_start(container: Json) -> bool:
    """Return whether the container will never start.

    A container that has run before is only restarting, as after a reboot.
    """
    return dig(container, "state", "waiting", "reason") in _HOPELESS and not container.get("lastState")


def _exchange_frames(stream: Stream, given: bytes) -> Outcome:
    """Exchange the command's input and output over the stream. Each frame starts with the number of its channel."""
    for start in range(0, len(given), _FRAME_BYTES):
        stream.send(bytes([_STDIN]) + given[start : start + _FRAME_BYTES])
    received = {channel: bytearray() for channel in (_STDOUT, _STDERR, _STATUS)}
    while frame := stream.receive():
        if frame[0] in received:
            received[frame[0]] += frame[1:]
    if not received[_STATUS]:
        raise ConnectionError("the connection ended before the command did")
    return Outcome(_exit_code(json.loads(received[_STATUS])), bytes(received[_STDOUT]), bytes(received[_STDERR]))


def _exit_code(status: Json) -> int:
    for cause in dicts_at(status, "details", "causes"):
        if cause.get("reason") == "ExitCode":
            return int(cause["message"])
    if status.get("status") != "Success":
        raise ConnectionError(str(status.get("message")))
    return 0
