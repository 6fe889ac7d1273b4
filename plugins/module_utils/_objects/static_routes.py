"""A tenant's static routes as an FRRConfiguration.

OVN-Kubernetes numbers a VRF's table anew at each boot. NetworkManager saves a route with that number, whatever the
policy says, and so can put it into another tenant's table. FRR's staticd holds a route by the name of its VRF.

At boot FRR has its configuration before the VRF and the uplink exist. staticd then offers a route once, when the link
joins the VRF, which is before the link has an address. Two things make that route take effect all the same:

- `onlink`, so that the next hop need not be in a connected subnet yet.
- For IPv6, which is still switched off on the link then, a second route by an address in the uplink's subnet. Its
  distance keeps it out of the kernel. staticd watches that address, and FRR tries again when the subnet appears.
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

# frr-k8s appends raw text inside its last `router bgp`, where vtysh reads `vrf` as `vrf-policy` and refuses the whole
# file. With no router, `exit` would end the configuration. So a top-level line that frr-k8s has already is repeated.
_LEAVE_ROUTER = "ip nht resolve-via-default"
_DEFAULT_DISTANCE = 1
_NEVER_INSTALLED = 255  # as a distance
_WATCH = re.compile(rf"^ +ipv6 route (\S+) (\S*:\S*) {_NEVER_INSTALLED}$", re.MULTILINE)
_VRF_BLOCK = re.compile(r"^vrf (\S+)\n((?:[ !].*\n)*)", re.MULTILINE)
_ROUTE = re.compile(r"^(?: ! metric (\d+)\n)? +ip(?:v6)? route (\S+) (.+)$", re.MULTILINE)


class VrfRoute(NamedTuple):
    vrf: str
    destination: str
    via: str  # empty for an on-link route
    interface: str
    distance: int = _DEFAULT_DISTANCE
    metric: int | None = None  # as the variables give it; FRR does not know it
    watched: str = ""  # for IPv6, an address that becomes reachable with the uplink

    @property
    def hop(self) -> Route:
        """Return the route in nmstate's terms, in any table and with any metric."""
        return Route(self.destination, self.via, self.interface, table=None, metric=None)

    @property
    def as_running(self) -> VrfRoute:
        return self._replace(metric=None, watched="")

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
    lines = [_LEAVE_ROUTER, f"vrf {vrf}"]
    for route in routes:
        if route.metric is not None:
            lines.append(f" ! metric {route.metric}")
        command = "ipv6 route" if ":" in route.destination else "ip route"
        distance = "" if route.distance == _DEFAULT_DISTANCE else str(route.distance)
        words = (command, route.destination, route.via, route.interface, distance, "onlink" if route.via else "")
        lines.append(" " + " ".join(filter(None, words)))
    watches = (
        f" ipv6 route {route.destination} {route.watched} {_NEVER_INSTALLED}" for route in routes if route.watched
    )
    lines += dict.fromkeys(watches)
    return "\n".join([*lines, "exit-vrf", ""])


def read_routes(config: str) -> list[VrfRoute]:
    """Returns the routes in FRR's configuration that leave by a named interface of a VRF."""
    return [route for vrf, block in _VRF_BLOCK.findall(config) for route in _routes_of_block(vrf, block)]


def _routes_of_block(vrf: str, block: str) -> Iterator[VrfRoute]:
    watched = dict(_WATCH.findall(block))
    for metric, destination, rest in _ROUTE.findall(block):
        words = rest.removesuffix(" onlink").split()
        has_gateway = bool(words) and not words[0].isdigit() and parsed_subnet(words[0]) is not None
        via = canonical_ip(words.pop(0)) if has_gateway else ""
        distance = int(words.pop()) if len(words) == 2 and words[1].isdigit() else _DEFAULT_DISTANCE
        if len(words) == 1 and not words[0].isdigit():
            prefix = str(parsed_subnet(destination) or destination)
            route = VrfRoute(vrf, prefix, via, words[0], distance, watched=watched.get(destination, ""))
            yield route._replace(metric=int(metric)) if metric else route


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
    return [route.as_running for route in state.status.get(RUNNING_ROUTES, ())] if state else []
