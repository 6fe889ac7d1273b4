"""One route, and how it is put into a VRF's table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from .._base.addresses import canonical_ip, parsed_subnet
from .._base.documents import Json, number

MAIN_TABLE = 254
FIRST_OVN_TABLE = 1000


class Route(NamedTuple):
    """In an absent route, an empty field matches anything."""

    destination: str
    via: str
    interface: str
    table: int | None
    metric: int | None
    absent: bool = False
    vrf: str = ""  # stands for that VRF's table
    type: str = ""  # blackhole, unreachable or prohibit
    weight: int | None = None  # reported only for a route with several next hops

    @property
    def is_reported(self) -> bool:
        """Return whether a node reports the route. The handler omits an IPv4 route whose type gives it no interface."""
        return not self.type or ":" in self.destination

    def covers(self, other: Route) -> bool:
        """Return whether `other` agrees with every field that this route states, the table aside."""
        return (
            self.destination in ("", other.destination)
            and self.via in ("", other.via)
            and self.interface in ("", other.interface)
            and self.type in ("", other.type)
            and _agree(self.metric, other.metric)
            and _agree(self.weight, other.weight)
        )

    def __str__(self) -> str:
        via = f" via {self.via}" if self.via else ""
        return f"route {self.destination or 'to anywhere'}{via}" + (f" on {self.interface}" if self.interface else "")


class RouteIndex:
    """Finds routes without a look at each of them."""

    def __init__(self, routes: Sequence[Route]) -> None:
        self._routes = routes
        self._by_destination: dict[str, list[Route]] = defaultdict(list)
        for route in routes:
            self._by_destination[route.destination].append(route)

    def naming(self, destination: str) -> list[Route]:
        """Return the routes to this destination, including those that name no destination and so match any."""
        return [route for name in dict.fromkeys((destination, "")) for route in self._by_destination.get(name, ())]

    def covered_by(self, route: Route) -> list[Route]:
        candidates = self._by_destination.get(route.destination, ()) if route.destination else self._routes
        return list(filter(route.covers, candidates))


def _agree(first: int | None, second: int | None) -> bool:
    return first is None or second is None or first == second


def read_route(entry: Json) -> Route:
    via = canonical_ip(str(entry.get("next-hop-address") or ""))
    metric = number(entry.get("metric"))
    return Route(
        destination=_canonical_subnet(str(entry.get("destination") or "")),
        via="" if via in ("0.0.0.0", "::") else via,
        interface=str(entry.get("next-hop-interface") or ""),
        table=number(entry.get("table-id")) or None,
        metric=metric if metric is not None and metric > 0 else None,
        absent=entry.get("state") == "absent",
        vrf=str(entry.get("vrf-name") or ""),
        type=str(entry.get("route-type") or ""),
        weight=number(entry.get("weight")),
    )


@lru_cache(maxsize=4096)
def _canonical_subnet(text: str) -> str:
    return str(parsed_subnet(text) or text)


class Naming(Enum):
    """How a route gets into a VRF's table."""

    NONE = "no table"
    NUMBER = "table-id"
    NAME = "vrf-name"


def naming_for(nmstate_version: tuple[int, ...]) -> Naming:
    """From 2.2.39, nmstate stores a route that names no table with the main one. No version is an old one."""
    if nmstate_version >= (2, 2, 55):
        return Naming.NAME
    return Naming.NUMBER if nmstate_version >= (2, 2, 39) else Naming.NONE


def table_keys(vrf: str, table: int | None, nmstate_version: tuple[int, ...]) -> Json:
    """Return the keys that put a route into the VRF's table. `table` is the VRF's table on that node."""
    naming = naming_for(nmstate_version)
    if naming == Naming.NUMBER:
        return {"table-id": table}
    return {"vrf-name": vrf} if naming == Naming.NAME else {}
