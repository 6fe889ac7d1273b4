"""Reduces an object for a snapshot to what a run reads, without secrets or values that change by themselves."""

from __future__ import annotations

import json
import re
from typing import Any

from ..._base.documents import Json, dicts_at, dig, unknown_keys, without_empty
from ..._base.masking import MASK, censored, is_secret, secrets_in
from ..._objects import resources as kinds
from ..._objects.attachments import loaded
from ..._objects.hidden_cni import hidden_config
from ..._objects.resources import OUR_PREFIX, ApiKind
from ..._objects.services import SERVICE
from ..._objects.workloads import DOMAIN_ANNOTATION, MIRROR_ANNOTATION, VIRTUAL_MACHINE
from ..._readiness.object_types.registry import CUSTOM_RESOURCES

_METADATA = ("name", "namespace", "uid", "generation", "labels", "creationTimestamp", "deletionTimestamp")
_TIMES = ("lastHeartbeatTime", "lastHearbeatTime", "lastSuccessfulUpdateTime")  # nmstate's older spelling too
_POD_CNI_ARGUMENTS = "cni-args"  # in a pod's request for a network. No run reads them.
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
# Anyone may have put anything into the other annotations of a pod, a node or a namespace.
_READ_ANNOTATIONS = (
    OUR_PREFIX,
    "k8s.ovn.org/",
    "k8s.v1.cni.cncf.io/",
    "v1.multus-cni.io/",
    DOMAIN_ANNOTATION,
    MIRROR_ANNOTATION,
    "openshift.io/node-selector",
    "scheduler.alpha.kubernetes.io/node-selector",
)
# Nothing else is kept of these kinds, because they contain environments, cloud-init data and the like.
_PATHS: dict[ApiKind, tuple[str, ...]] = {
    kinds.POD: ("spec.nodeName", "spec.hostNetwork", "status.phase"),
    VIRTUAL_MACHINE: ("spec.template.spec.networks", "spec.template.spec.domain.devices.autoattachPodInterface"),
    kinds.NODE: ("spec.taints", "spec.unschedulable", "status.conditions", "status.addresses", "status.capacity"),
    kinds.NETWORK_CONFIG: ("spec", "status.clusterNetworkMTU"),
    kinds.CONFIG_MAP: ("data.net_cidr", "data.svc_cidr", "data.mtu"),
    SERVICE: ("spec.type", "spec.externalTrafficPolicy", "spec.loadBalancerClass", "status.loadBalancer.ingress"),
    kinds.DAEMON_SET: (),
    kinds.ADDRESS_POOL: ("spec",),
    **dict.fromkeys(kinds.METALLB_ADVERTISEMENTS, ("spec.ipAddressPools", "spec.ipAddressPoolSelectors")),
    kinds.WHEREABOUTS_POOL: ("spec",),
}
_ROUTING_LINE = re.compile(r"router bgp | +network |vrf | +ip(v6)? route ")


class Redaction:
    """Give it the specs first: it remembers their secrets, to take them out of the errors that quote them."""

    def __init__(self) -> None:
        self._secrets: set[str] = set()

    def kept(self, kind: ApiKind, raw: Json) -> Json:
        self._secrets |= secrets_in(raw.get("spec")) if kind in CUSTOM_RESOURCES else set()
        body = _picked(raw, _PATHS[kind]) if kind in _PATHS else unknown_keys(raw, ("metadata",))
        if running := dig(body, "status", "runningConfig"):
            lines = [line + "\n" for line in running.splitlines() if _ROUTING_LINE.match(line)]
            body["status"] = {**body["status"], "runningConfig": "".join(lines)}
        head = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": _metadata(kind, raw["metadata"])}
        return dict(self._cleaned({**body, **head}))

    def _cleaned(self, value: Any, key: str = "", outer_key: str = "") -> Any:
        if is_secret(key, value) or key == _POD_CNI_ARGUMENTS:
            return MASK
        if isinstance(value, dict):
            return {name: self._cleaned(item, name, key) for name, item in value.items() if name not in _TIMES}
        if isinstance(value, list):
            return [self._cleaned(item) for item in value]
        if not isinstance(value, str):
            return value
        return self._cleaned_text(value, key, outer_key)

    def _cleaned_text(self, value: str, key: str, outer_key: str) -> str:
        if key == "message" or key.endswith("Result"):
            return censored(value, self._secrets)
        if key == "rawCNIConfig" or (outer_key, key) == ("spec", "config"):
            return hidden_config(value)
        # An annotation can be JSON within a text, such as a tool's copy of the whole object.
        inner = loaded(value) if value.lstrip().startswith(("{", "[")) else None
        cleaned = self._cleaned(inner)
        return value if cleaned == inner else json.dumps(cleaned)


def _picked(raw: Json, paths: tuple[str, ...]) -> Json:
    picked: Json = {}
    for path in paths:
        *outer, last = path.split(".")
        if (value := dig(raw, *outer, last)) is not None:
            holder = picked
            for key in outer:
                holder = holder.setdefault(key, {})
            holder[last] = value
    return picked


def _metadata(kind: ApiKind, metadata: Json) -> Json:
    annotations = unknown_keys(metadata.get("annotations") or {}, (_LAST_APPLIED,))
    if kind not in CUSTOM_RESOURCES:
        annotations = {key: value for key, value in annotations.items() if key.startswith(_READ_ANNOTATIONS)}
    managers: list[Json] = [
        {"manager": entry.get("manager"), "operation": entry.get("operation"), "fieldsV1": {"f:spec": {}}}
        for entry in dicts_at(metadata, "managedFields")
        if kind in CUSTOM_RESOURCES and "f:spec" in entry.get("fieldsV1", {})
    ]
    owners = [{"kind": owner.get("kind")} for owner in dicts_at(metadata, "ownerReferences")]
    kept = {key: metadata.get(key) for key in _METADATA}
    return without_empty({**kept, "annotations": annotations, "managedFields": managers, "ownerReferences": owners})
