"""Variables to networks: first the rules that need no cluster, then the objects for a cluster's nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from .._model import resources as kinds
from .._model.cluster import Cluster
from .._model.network import VRF_LITE, Network
from .._model.resources import Json, Kind, Resource
from .._report.codes import ACCEPTABLE, CODES
from .._report.findings import Finding, RunError
from . import rules, vrf_lite
from .addresses import AddressBook
from .schema import Option, Reader, nearest


class Feature(NamedTuple):
    option: str
    kind: str
    check: Callable[[str, Json], Iterator[Finding]]
    build: Callable[[Network, str, Json, Cluster, AddressBook], Iterator[Finding]]
    needs: tuple[Kind, ...]  # the APIs that it cannot do without
    named_kind: Kind | None = None  # the object that bears the entry's own name


POLICY_APIS = (kinds.POLICY, kinds.ENACTMENT, kinds.NODE_STATE)
_TENANT_APIS = (*POLICY_APIS, kinds.NAMESPACE, kinds.CUDN, kinds.PEERING, kinds.SESSION, kinds.ADVERTISEMENT)

FEATURES = (Feature("vrf_lite", VRF_LITE, vrf_lite.check, vrf_lite.build, _TENANT_APIS, kinds.CUDN),)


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


def defined_features(params: Json) -> list[Feature]:
    return [feature for feature in FEATURES if params.get(feature.option) is not None]


def entries_of(params: Json) -> Iterator[Entry]:
    for feature in defined_features(params):
        for index, values in enumerate(params[feature.option]):
            yield Entry(feature, f"{feature.option}[{index}]", values, "absent" in (params["state"], values["state"]))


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
    book = AddressBook(cluster, params["prune"])
    networks: list[Network] = []
    findings: list[Finding] = []
    for entry in entries_of(params):
        network = Network(entry.feature.kind, entry.values["name"], params["owner"], entry.absent)
        networks.append(network)
        if not entry.absent:
            findings += entry.feature.build(network, entry.path, entry.values, cluster, book)
        elif entry.feature.named_kind:
            network.claims.append(Resource(entry.feature.named_kind, network.name))
    if params["state"] == "present":
        findings += _add_strays(networks, params, cluster)
    return networks, findings


def _add_strays(networks: list[Network], params: Json, cluster: Cluster) -> Iterator[Finding]:
    """Networks that this owner made and the variables no longer name."""
    named = {network.identity for network in networks}
    stored = cluster.networks_of(params["owner"])
    for feature in defined_features(params):
        for stray in stored:
            if stray.kind != feature.kind or stray.identity in named:
                continue
            if not params["prune"]:
                yield Finding("network-not-in-variables", f"{feature.option} does not name {stray.name}")
                continue
            if not params[feature.option]:
                yield Finding("prune-everything", f"{feature.option} is empty, so a prune would remove {stray.name}")
            networks.append(Network(stray.kind, stray.name, stray.owner, absent=True))
