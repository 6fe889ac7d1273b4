"""Variables to networks: first the rules that need no cluster, then the objects for a cluster's nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from .._model import network as model
from .._model import resources as kinds
from .._model.cluster import Cluster
from .._model.network import Network, identity_of, label_value
from .._model.ordering import depths
from .._model.resources import Json, Kind
from .._report.codes import ACCEPTABLE, CODES
from .._report.findings import Finding, RunError
from . import host_networks, rules, vrf_lite
from . import single_objects as single
from .compilation import Compilation
from .node_options import STATE
from .options import SINGLE_OBJECTS
from .schema import Option, Reader, nearest


class Feature(NamedTuple):
    option: str
    kind: str
    check: Callable[[str, Json], Iterator[Finding]]
    build: Callable[[Network, str, Json, Compilation], Iterator[Finding]]
    needs: tuple[Kind, ...]  # the APIs that it cannot do without
    named_kind: Kind | None = None  # the object that bears the entry's own name


_POLICY_APIS = (kinds.POLICY, kinds.ENACTMENT, kinds.NODE_STATE)
_CUDN_APIS = (kinds.NAMESPACE, kinds.CUDN)
_BGP_APIS = (kinds.NAMESPACE, kinds.PEERING, kinds.SESSION)
_TENANT_APIS = tuple(dict.fromkeys((*_POLICY_APIS, *_CUDN_APIS, *_BGP_APIS, kinds.ADVERTISEMENT)))

FEATURES = (
    Feature("host_networks", model.HOST_NETWORK, host_networks.check, host_networks.build, _POLICY_APIS),
    Feature("vrf_lite", model.VRF_LITE, vrf_lite.check, vrf_lite.build, _TENANT_APIS, kinds.CUDN),
    Feature("nncps", model.NNCP, single.check_nncp, single.build_nncp, _POLICY_APIS, kinds.POLICY),
    Feature("cudns", model.SINGLE_CUDN, single.check_cudn, single.build_cudn, _CUDN_APIS, kinds.CUDN),
    Feature(
        "frr_configurations",
        model.FRR_CONFIGURATION,
        single.check_frr_configuration,
        single.build_frr_configuration,
        _BGP_APIS,
        kinds.PEERING,
    ),
)


class Entry(NamedTuple):
    feature: Feature
    path: str
    values: Json
    absent: bool


def read_options(given: Json, options: Mapping[str, Option]) -> Json:
    reader = Reader()
    clean = reader.mapping(given, options)
    if reader.problems:
        raise RunError(*reader.problems)
    return clean


def as_list(module: str, params: Json) -> Json:
    """A single-object module's options in the form of the module `network`."""
    option = f"{module}s"
    entry = {key: params.get(key) for key in ("name", "spec", "labels", "annotations")}
    if (params["name"] is None) == (params[option] is None):
        raise RunError(rules.invalid(module, f"it needs either name or {option}", "Give one of the two."))
    given = {option: [entry] if params["name"] else params[option], "state": params["state"]}
    listed = read_options(given, {option: SINGLE_OBJECTS[option], "state": STATE})
    return {**params, **listed, "prune": False, "batch": [1]}


def defined_features(params: Json) -> list[Feature]:
    only = params.get("only")
    return [each for each in FEATURES if params.get(each.option) is not None and (not only or each.option in only)]


def entries_of(params: Json) -> Iterator[Entry]:
    for feature in defined_features(params):
        for index, values in enumerate(params[feature.option]):
            yield Entry(feature, f"{feature.option}[{index}]", values, "absent" in (params["state"], values["state"]))


def _host_entries(params: Json) -> list[Entry]:
    return [each for each in entries_of(params) if each.feature.kind == model.HOST_NETWORK and not each.absent]


def match_expressions(params: Json) -> set[str]:
    return {expression for entry in _host_entries(params) for expression in host_networks.expressions(entry.values)}


def check_input(params: Json) -> Iterator[Finding]:
    acceptable = [name for name, code in CODES.items() if code.level == ACCEPTABLE]
    for name in params["accept"]:
        if name not in acceptable:
            close = nearest(name, acceptable)
            yield Finding("unknown-accept-code", f"accept: {name} has no effect", close and f"Did you mean {close}?")
    for feature in defined_features(params):
        yield from rules.check_unique_names(feature.option, params[feature.option])
    for entry in entries_of(params):
        if not entry.absent:
            yield from entry.feature.check(entry.path, entry.values)


def compile_networks(params: Json, cluster: Cluster) -> tuple[list[Network], list[Finding]]:
    named = {(params["owner"], each.feature.kind, label_value(each.values["name"])) for each in entries_of(params)}
    strays, findings = _strays(named, params, cluster)
    compilation = Compilation(cluster, params["prune"], named | {network.identity for network in strays})
    networks = []
    for entry in _in_dependency_order(params):
        network = Network(entry.feature.kind, entry.values["name"], params["owner"], entry.absent)
        networks.append(network)
        if not entry.absent:
            findings += entry.feature.build(network, entry.path, entry.values, compilation)
        elif entry.feature.named_kind:
            network.claims.append(single.resource_of(entry.feature.named_kind, network, entry.values, compilation))

    uplinks = [policy for network in networks if network.is_tenant for policy in network.of_kind(kinds.POLICY)]
    uplinks += [policy for policy in compilation.bystanders if identity_of(policy)[1] in model.TENANT_KINDS]
    hosts = [network for network in networks if network.kind == model.HOST_NETWORK]
    host_networks.yield_to_uplinks(hosts, uplinks if hosts else [], compilation)
    return networks + strays, findings


def _in_dependency_order(params: Json) -> list[Entry]:
    """A host network takes its rank and its VLANs' MTU from the host networks under it."""
    hosts = _host_entries(params)
    pairs = [host_networks.provides_and_needs(entry.values) for entry in hosts]
    depth = dict(zip((entry.path for entry in hosts), depths([p for p, _ in pairs], [n for _, n in pairs])))
    return sorted(entries_of(params), key=lambda entry: depth.get(entry.path, len(hosts)))


def _strays(named: set[tuple[str, str, str]], params: Json, cluster: Cluster) -> tuple[list[Network], list[Finding]]:
    """Networks that this owner made and the variables no longer name. Those to prune are returned as absent."""
    pruned, findings = [], []
    stored = cluster.networks_of(params["owner"]) if params["state"] == "present" else []
    for feature in (each for each in defined_features(params) if each.option not in SINGLE_OBJECTS):
        for stray in (each for each in stored if each.kind == feature.kind and each.identity not in named):
            if not params["prune"]:
                findings.append(Finding("network-not-in-variables", f"{feature.option} does not name {stray.name}"))
                continue
            if not params[feature.option]:
                message = f"{feature.option} is empty, so a prune would remove {stray.name}"
                findings.append(Finding("prune-everything", message))
            pruned.append(Network(stray.kind, stray.name, stray.owner, absent=True))
    return pruned, findings
