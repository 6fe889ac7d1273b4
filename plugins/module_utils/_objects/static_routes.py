"""A tenant's static routes as an FRRConfiguration.

OVN-Kubernetes numbers a VRF's table anew at each boot. NetworkManager saves a route with that number, whatever the
policy says, and so can put it into another tenant's table. FRR's staticd holds a route by the name of its VRF.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._base.addresses import canonical_ip, parsed_subnet
from .._base.documents import Json, dig
from .._nmstate.route import Route
from .cluster import Cluster
from .resources import FRR_STATE, PEERING, ROUTES_OF_LABEL, Resource

RUNNING_ROUTES = "runningRoutes"  # kept of an FRRNodeState's runningConfig

_DEFAULT_DISTANCE = 1
_VRF_BLOCK = re.compile(r"^vrf (\S+)\n((?:[ !].*\n)*)", re.MULTILINE)
_ROUTE = re.compile(r"^(?: ! metric (\d+)\n)? +ip(?:v6)? route (\S+) (.+)$", re.MULTILINE)


class VrfRoute(NamedTuple):
    vrf: str
    destination: str
    via: str  # empty for an on-link route
    interface: str
    distance: int = _DEFAULT_DISTANCE
    metric: int | None = None  # as the variables give it; FRR does not know it

    @property
    def hop(self) -> Route:
        """The route in nmstate's terms, in any table and with any metric."""
        return Route(self.destination, self.via, self.interface, table=None, metric=None)

    @property
    def as_running(self) -> VrfRoute:
        return self._replace(metric=None)

    def entry(self) -> Json:
        """Returns the route as a policy would state it, with no table."""
        entry: Json = {"destination": self.destination, "next-hop-interface": self.interface}
        if self.via:
            entry["next-hop-address"] = self.via
        if self.metric is not None:
            entry["metric"] = self.metric
        return entry


def raw_config(vrf: str, routes: Sequence[VrfRoute]) -> str:
    """Spelt as FRR prints it. frr-reload compares text, and would otherwise remove and add a route at each reload."""
    lines = [f"vrf {vrf}"]
    for route in routes:
        if route.metric is not None:
            lines.append(f" ! metric {route.metric}")
        command = "ipv6 route" if ":" in route.destination else "ip route"
        distance = "" if route.distance == _DEFAULT_DISTANCE else str(route.distance)
        words = (command, route.destination, route.via, route.interface, distance)
        lines.append(" " + " ".join(filter(None, words)))
    return "\n".join([*lines, "exit-vrf", ""])


def read_routes(config: str) -> list[VrfRoute]:
    """Returns the routes in FRR's configuration that leave by a named interface of a VRF."""
    return [route for vrf, block in _VRF_BLOCK.findall(config) for route in _routes_of_block(vrf, block)]


def _routes_of_block(vrf: str, block: str) -> Iterator[VrfRoute]:
    for metric, destination, rest in _ROUTE.findall(block):
        words = rest.split()
        has_gateway = bool(words) and not words[0].isdigit() and parsed_subnet(words[0]) is not None
        via = canonical_ip(words.pop(0)) if has_gateway else ""
        distance = int(words.pop()) if len(words) == 2 and words[1].isdigit() else _DEFAULT_DISTANCE
        if len(words) == 1:
            prefix = str(parsed_subnet(destination) or destination)
            yield VrfRoute(vrf, prefix, via, words[0], distance, int(metric) if metric else None)


def holds_routes(resource: Resource) -> bool:
    return resource.kind == PEERING and ROUTES_OF_LABEL in resource.labels


def routes_in(configuration: Resource | None) -> list[VrfRoute]:
    return read_routes(str(dig(configuration.spec, "raw", "rawConfig") or "")) if configuration else []


def routes_by_node(resources: Iterable[Resource], cluster: Cluster) -> dict[str, list[VrfRoute]]:
    """Returns the static routes that these objects give each node. Objects that hold none are passed over."""
    found: dict[str, list[VrfRoute]] = {}
    for configuration in filter(holds_routes, resources):
        routes = routes_in(configuration)
        for node in cluster.targets(configuration):
            found.setdefault(node, []).extend(routes)
    return found


def running_routes(node: str, cluster: Cluster) -> list[VrfRoute]:
    state = cluster.objects[FRR_STATE].get(node)
    return list(state.status.get(RUNNING_ROUTES, ())) if state else []
