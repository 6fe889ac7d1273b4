"""The statements of an FRRConfiguration, with its defaults spelt out and without its profiles' names."""

from __future__ import annotations

from .._base.addresses import Subnet, parsed_subnet
from .._base.documents import Json, dicts_at, dig, unknown_keys
from .._nmstate.statements import Statements, statements_of, under
from . import frr

_SAID_OTHERWISE = ("address", "interface", "bfdProfile", "toReceive", "toAdvertise", "disableMP")


def peering_statements(spec: Json) -> Statements:
    spec = frr.without_defaults(spec)
    found = _stated(unknown_keys(spec, ("bgp", "nodeSelector")))
    for router in dicts_at(spec, "bgp", "routers"):
        said = {(): True, **_stated(unknown_keys(router, ("vrf", "neighbors")))}
        for neighbor in dicts_at(router, "neighbors"):
            said.update(under(f"neighbor {frr.peer_of(neighbor)}", _neighbor_statements(neighbor, spec)))
        found.update(under(f"VRF {frr.vrf_of(router) or 'default'}", said))
    return found


def _stated(values: Json) -> Statements:
    """To frr-k8s, false and empty are the same as unsaid."""
    stated = {key: value for key, value in values.items() if value}
    return statements_of(stated) if stated else {}


def _neighbor_statements(neighbor: Json, spec: Json) -> Statements:
    settings = frr.neighbor_settings(neighbor)
    found: Statements = {(): True, **_stated(unknown_keys(neighbor, (*settings, *_SAID_OTHERWISE)))}
    found.update({(key,): value for key, value in unknown_keys(settings, _SAID_OTHERWISE).items()})
    # A filter is one statement: a prefix more changes it as much as a prefix less.
    found["route filter (toReceive)",] = _received(neighbor)
    advertised = neighbor.get("toAdvertise") or {}
    if _stated({**advertised, "allowed": dig(advertised, "allowed", "prefixes")}) or _is_open(advertised):
        found.update(under("toAdvertise", statements_of(advertised)))
    if name := neighbor.get("bfdProfile"):
        profile = next(
            (candidate for candidate in dicts_at(spec, "bgp", "bfdProfiles") if candidate.get("name") == name), None
        )
        found.update(under("BFD", {(): True, **_stated(unknown_keys(profile, ("name",)) if profile else {name: True})}))
    return found


def _is_open(direction: object) -> bool:
    return bool(dig(direction, "allowed", "mode") == "all")


def _received(neighbor: Json) -> object:
    if _is_open(neighbor.get("toReceive")):
        return "all"
    peer = parsed_subnet(frr.peer_of(neighbor))
    selectors = set(map(_prefix_range, dicts_at(neighbor, "toReceive", "allowed", "prefixes")))
    if peer is None or neighbor.get("dualStackAddressFamily"):
        return selectors
    # A session carries its own IP family alone.
    return {(prefix, low, high) for prefix, low, high in selectors if prefix and prefix.version == peer.version}


def _prefix_range(selector: Json) -> tuple[Subnet | None, int, int]:
    return parsed_subnet(str(selector.get("prefix"))), selector.get("ge") or 0, selector.get("le") or 0
