"""The modules nncp, cudn and frr_configuration: one object each, with upstream's spec as given."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.documents import Json, dig
from .._base.findings import Finding
from .._base.names import NAME_LIMIT
from .._nmstate.state import read_desired
from .._objects import frr
from .._objects.network import Network
from .._objects.resources import CUDN, PEERING, POLICY, ApiKind, Resource
from .context import BuildContext


def resource_of(kind: ApiKind, network: Network, values: Json, context: BuildContext) -> Resource:
    namespace = (values.get("namespace") or context.cluster.frr_namespace) if kind == PEERING else ""
    labels = {**(values.get("labels") or {}), **network.labels}
    return Resource(kind, network.name, values.get("spec") or {}, namespace, labels, values.get("annotations") or {})


def _check_vrf_names(path: str, names: set[str]) -> Iterator[Finding]:
    for name in sorted(names):
        if len(name) > NAME_LIMIT and "{{" not in name:
            message = f'{path}: "{name}" has {len(name)} characters; no VRF has more than {NAME_LIMIT}'
            yield Finding("vrf-name-not-predictable", message)


def check_nncp(path: str, values: Json) -> Iterator[Finding]:
    if not isinstance(values["spec"].get("desiredState"), dict):
        yield Finding("invalid-value", f"{path}.spec.desiredState is missing", "Give the state that nodes should have.")
    links = read_desired(values["spec"].get("desiredState")).links()
    yield from _check_vrf_names(f"{path}.spec", {link.controller for link in links if link.controller})
    if values["spec"].get("capture"):
        yield Finding("capture-not-checked", f"{values['name']}: entries that use a capture are not checked beforehand")


def build_nncp(network: Network, path: str, values: Json, context: BuildContext) -> Iterator[Finding]:
    policy = resource_of(POLICY, network, values, context)
    policy.spec = {"maxUnavailable": 1, **policy.spec}
    yield from _add_for_nodes(network, policy, context)


def check_cudn(path: str, values: Json) -> Iterator[Finding]:
    topology = str(dig(values["spec"], "network", "topology")).lower()
    if len(values["name"]) > NAME_LIMIT and dig(values["spec"], "network", topology, "role") == "Primary":
        message = f"{values['name']} has more than {NAME_LIMIT} characters, so its VRF gets a generated name"
        yield Finding("vrf-name-generated", message)


def build_cudn(network: Network, path: str, values: Json, context: BuildContext) -> Iterator[Finding]:
    network.resources.append(resource_of(CUDN, network, values, context))
    yield from ()


def check_frr_configuration(path: str, values: Json) -> Iterator[Finding]:
    yield from _check_vrf_names(f"{path}.spec", {frr.vrf_of(router) for router, _ in frr.neighbors(values["spec"])})


def build_frr_configuration(network: Network, path: str, values: Json, context: BuildContext) -> Iterator[Finding]:
    yield from _add_for_nodes(network, resource_of(PEERING, network, values, context), context)


def _add_for_nodes(network: Network, resource: Resource, context: BuildContext) -> Iterator[Finding]:
    network.resources.append(resource)
    targets = context.cluster.targets(resource)
    network.nodes = targets if resource.kind == POLICY else []
    if not targets:
        yield Finding("selector-matches-nothing", f"The nodeSelector of {resource.title} matches no node")
