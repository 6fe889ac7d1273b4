"""Routes: how nmstate saves them in a profile, and what the kernel then shows."""

from __future__ import annotations

import ipaddress

from .kube import Json
from .nmstate_ip import is_dynamic
from .nmstate_schema import NmstateError, since

MAIN_TABLE = 254
_IPV6_METRIC = 1024
# The metric is no part of it.
_IDENTITY = ("destination", "next-hop-address", "next-hop-interface", "table-id", "route-type", "weight")

Links = dict[str, Json]


def route_family(route: Json) -> str:
    return "ipv6" if ":" in route["destination"] else "ipv4"


def _vrf_tables(links: Links) -> dict[str, int]:
    return {name: link["vrf"]["route-table-id"] for name, link in links.items() if link["type"] == "vrf"}


def _in_kernel(route: Json, links: Links) -> Json:
    """NetworkManager obeys a saved number, whoever has that table now. A route with none follows its interface."""
    controller = links[route["next-hop-interface"]].get("controller", "")
    return {"table-id": _vrf_tables(links).get(controller, MAIN_TABLE), **route}


def report_routes(saved: list[Json], links: Links, version: str) -> list[Json]:
    vrfs = {table: name for name, table in _vrf_tables(links).items() if since(version, "2.2.55")}
    shown: list[Json] = []
    present = [_in_kernel(route, links) for route in saved]
    for route in present + [_to_gateway(route) for route in present if _is_off_link(route, links)]:
        report = _with_defaults(route)
        if report["table-id"] in vrfs:
            report["vrf-name"] = vrfs[report["table-id"]]
        if report not in shown:
            shown.append(report)
    return shown


def _is_off_link(route: Json, links: Links) -> bool:
    gateway = ipaddress.ip_address(route.get("next-hop-address") or "::")
    settings = links[route["next-hop-interface"]][route_family(route)]
    if gateway.is_unspecified or gateway.is_link_local or is_dynamic(settings):
        return False
    held = (ipaddress.ip_interface(f"{each['ip']}/{each['prefix-length']}") for each in settings.get("address", []))
    return not any(gateway in address.network for address in held)


def _to_gateway(route: Json) -> Json:
    """NetworkManager takes such a gateway to be on the link after all, and adds a route that says so."""
    host = str(ipaddress.ip_network(route["next-hop-address"]))
    return {"destination": host, **{key: route[key] for key in ("next-hop-interface", "table-id")}}


def _with_defaults(route: Json) -> Json:
    is_ipv6 = route_family(route) == "ipv6"
    report = {**route, "metric": int(route.get("metric", 0)) or (_IPV6_METRIC if is_ipv6 else 0)}
    if not report["metric"]:
        del report["metric"]
    if "route-type" not in route:
        report.setdefault("next-hop-address", "::" if is_ipv6 else "0.0.0.0")
    elif not is_ipv6:
        del report["next-hop-interface"]
    return report


def _read(entry: Json, links: Links) -> Json:
    route = {key: value for key, value in entry.items() if (key, value) not in (("table-id", 0), ("metric", -1))}
    try:
        if "destination" in route:
            route["destination"] = str(ipaddress.ip_network(route["destination"], strict=False))
        if route.get("next-hop-address"):
            route["next-hop-address"] = str(ipaddress.ip_address(route["next-hop-address"]))
        if "table-id" in route:
            route["table-id"] = int(route["table-id"])
    except ValueError as error:
        raise NmstateError(f"Invalid route: {error}") from None
    if "route-type" in route:
        route.setdefault("next-hop-interface", "lo")  # whose profile holds it
    if vrf := route.pop("vrf-name", None):
        table = _vrf_tables(links).get(vrf)
        if table is None:
            raise NmstateError(f"VRF defined in Route '{route.get('destination')} vrf-name: {vrf}' does not exist")
        if route.setdefault("table-id", table) != table:
            raise NmstateError(f"Route has both table id and VRF name defined, but VRF {vrf} has table {table}")
    return route


def _is_usable(route: Json, links: Links) -> bool:
    link = links.get(route["next-hop-interface"])
    return link is not None and ("route-type" in route or bool(link[route_family(route)]["enabled"]))


def _check(route: Json, links: Links) -> None:
    if "route-type" in route and ("next-hop-address" in route or route["next-hop-interface"] != "lo"):
        raise NmstateError(f"A {route['route-type']} route cannot have a next hop")
    if "destination" not in route or "next-hop-interface" not in route:
        raise NmstateError("Route with empty destination or next hop interface is not supported")
    if not _is_usable(route, links):
        raise NmstateError(
            f"The next hop interface of desired route to {route['destination']}, "
            f"{route['next-hop-interface']}, is absent or has {route_family(route)} disabled"
        )


def _removes(absent: Json, route: Json) -> bool:
    return all(absent[key] == route.get(key) for key in _IDENTITY if key in absent)


def _identity(route: Json) -> tuple[object, ...]:
    return tuple({"table-id": MAIN_TABLE, **route}.get(key) for key in _IDENTITY)


def merge_routes(saved: list[Json], entries: list[Json], before: Links, after: Links, version: str) -> list[Json]:
    """The saved routes after `entries`, given the links before and after the same apply."""
    entries = [_read(entry, after) for entry in entries]
    absent = [entry for entry in entries if entry.get("state") == "absent"]
    wanted = [entry for entry in entries if entry.get("state") != "absent"]
    for route in wanted:
        _check(route, after)
    merged = []
    for name in after:
        own = [route for route in _by(name, saved) if _is_usable(route, after)]
        merged += _profile_routes(own, _by(name, wanted), absent, before, version)
    return merged


def _by(interface: str, routes: list[Json]) -> list[Json]:
    return [route for route in routes if route["next-hop-interface"] == interface]


def _profile_routes(
    saved: list[Json], wanted: list[Json], absent: list[Json], links: Links, version: str
) -> list[Json]:
    """A profile whose routes change gets all that the kernel has for it saved anew, each with its number."""
    present = [_in_kernel(route, links) for route in saved]
    kept = [route for route in present if not any(_removes(entry, route) for entry in absent)]
    if kept == present and not wanted:
        return saved
    default = {"table-id": MAIN_TABLE} if since(version, "2.2.39") else {}
    merged: dict[tuple[object, ...], Json] = {}
    for route in kept + wanted:
        merged.setdefault(_identity(route), {**default, **route})
    return list(merged.values())
