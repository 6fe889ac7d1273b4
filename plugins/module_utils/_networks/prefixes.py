"""Whether each prefix of an FRRConfiguration reaches a neighbor. BGP is Established either way."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base.addresses import Subnet, parsed_subnet
from .._base.documents import Json, dicts_at, dig
from .._base.findings import Finding
from .._base.names import join_names
from .._objects import frr

_CODE = "prefix-not-advertised"


def check_prefixes(name: str, spec: Json) -> Iterator[Finding]:
    routers = dicts_at(spec, "bgp", "routers")
    imported = {frr.vrf_of(source) for router in routers for source in dicts_at(router, "imports")}
    for router in routers:
        # An imported prefix leaves by another router's neighbors.
        if frr.vrf_of(router) not in imported:
            for prefix in _subnets(router.get("prefixes")):
                yield from _check_prefix(name, prefix, dicts_at(router, "neighbors"))


def _check_prefix(name: str, prefix: Subnet, neighbors: list[Json]) -> Iterator[Finding]:
    allowed = [neighbor for neighbor in neighbors if _is_allowed(prefix, neighbor)]
    if not allowed:
        others = f" ({join_names(map(frr.peer_of, neighbors))})" if neighbors else ""
        yield Finding(_CODE, f"{name}: no neighbor has {prefix} in its toAdvertise{others}")
    elif not any(_carries(neighbor, prefix.version) for neighbor in allowed):
        peers = join_names(map(frr.peer_of, allowed))
        message = (
            f"{name}: {prefix} is IPv{prefix.version}, which is not sent to {peers} without dualStackAddressFamily"
        )
        yield Finding(_CODE, message, f"Set dualStackAddressFamily: true, or add an IPv{prefix.version} neighbor.")


def _is_allowed(prefix: Subnet, neighbor: Json) -> bool:
    allowed = dig(neighbor, "toAdvertise", "allowed")
    return dig(allowed, "mode") == "all" or prefix in _subnets(dig(allowed, "prefixes"))


def _carries(neighbor: Json, version: int) -> bool:
    """Return whether the neighbor's session carries this IP version.

    An unnumbered neighbor has no address, and both families.
    """
    address = parsed_subnet(str(neighbor.get("address")))
    return address is None or address.version == version or bool(neighbor.get("dualStackAddressFamily"))


def _subnets(listed: Any) -> list[Subnet]:
    """Parse the subnets. An unreadable one is skipped, because the API server will name it."""
    if not isinstance(listed, list):
        return []
    return [subnet for text in listed if (subnet := parsed_subnet(str(text)))]
