"""The kinds of network, and how each one's entries are found in the options."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .._base.documents import Json
from .._base.findings import Finding
from .._objects import network as model
from .._objects import resources as kinds
from .._objects.network import Network
from .._objects.resources import ApiKind
from . import base, evpn, evpn_underlay, host_networks, pod_vrfs, vrf_lite
from . import single_objects as single
from .context import BuildContext


class NetworkKind(NamedTuple):
    option: str
    kind: str
    check: Callable[[str, Json], Iterator[Finding]]
    build: Callable[[Network, str, Json, BuildContext], Iterator[Finding]]
    needs: tuple[ApiKind, ...]  # the APIs that it cannot do without
    named_kind: ApiKind | None = None  # the object that bears the entry's own name


class Entry(NamedTuple):
    feature: NetworkKind
    path: str
    name: str
    values: Json
    absent: bool


def _row(kind: base.NetworkKind[Any]) -> NetworkKind:
    return NetworkKind(
        kind.variable,
        kind.label,
        lambda path, values: kind.validate(path, kind.parse(values)),
        lambda network, path, values, context: kind.build(network, path, kind.parse(values), context),
        kind.needs,
        kind.named_object,
    )


_POLICY_APIS = (kinds.POLICY, kinds.ENACTMENT, kinds.NODE_STATE)
_CUDN_APIS = (kinds.NAMESPACE, kinds.CUDN)
_BGP_APIS = (kinds.NAMESPACE, kinds.PEERING, kinds.SESSION)
_TENANT_APIS = tuple(dict.fromkeys((*_POLICY_APIS, *_CUDN_APIS, *_BGP_APIS, kinds.ADVERTISEMENT)))
_EVPN_APIS = (*_CUDN_APIS, kinds.PEERING, kinds.ADVERTISEMENT, kinds.VTEP)

FEATURES = (
    NetworkKind("host_networks", model.HOST_NETWORK, host_networks.check, host_networks.build, _POLICY_APIS),
    NetworkKind("vrf_lite", model.VRF_LITE, vrf_lite.check, vrf_lite.build, _TENANT_APIS, kinds.CUDN),
    NetworkKind(
        "evpn", model.UNDERLAY, evpn_underlay.check, evpn_underlay.build, (*_TENANT_APIS, kinds.VTEP), kinds.VTEP
    ),
    NetworkKind("evpn", model.EVPN, evpn.check, evpn.build, _EVPN_APIS, kinds.CUDN),
    _row(pod_vrfs.POD_VRFS),
    _row(single.NNCPS),
    _row(single.CUDNS),
    _row(single.FRR_CONFIGURATIONS),
)


def defined_features(params: Json) -> list[NetworkKind]:
    only = params.get("only")
    return [each for each in FEATURES if params.get(each.option) is not None and (not only or each.option in only)]


def entries_of(params: Json) -> list[Entry]:
    return [entry for feature in defined_features(params) for entry in _entries(feature, params)]


def _entries(feature: NetworkKind, params: Json) -> Iterator[Entry]:
    given, removing = params[feature.option], params.get("state") == "absent"
    if feature.kind == model.UNDERLAY:
        # Other networks may come to need the underlay, so removing the ones that are named leaves it.
        absent = given["state"] == "absent"
        if given["vtep"] and (absent or (evpn_underlay.is_managed(given) and not removing)):
            yield Entry(feature, "evpn", given["vtep"]["name"], given, absent)
        return
    is_evpn = feature.kind == model.EVPN
    for index, values in enumerate((given["networks"] or []) if is_evpn else given):
        yield Entry(
            feature,
            f"{'evpn.networks' if is_evpn else feature.option}[{index}]",
            pod_vrfs.POD_VRFS.name_of(values) if feature.kind == model.POD_VRF else values["name"],
            {**values, "evpn": given} if is_evpn else values,
            removing or values["state"] == "absent",
        )
