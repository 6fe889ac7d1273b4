"""A static route."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..._base.addresses import is_host_address
from ..._base.documents import Json
from ..._base.findings import Finding, invalid
from .addressing import Families


@dataclass(frozen=True)
class StaticRoute:
    to: str
    via: str | None
    metric: int | None
    interface: str

    @classmethod
    def parse(cls, values: Json, interface: str) -> StaticRoute:
        return cls(values["to"], values["via"], values["metric"], interface)

    def entry(self) -> Json:
        entry: Json = {"destination": self.to, "next-hop-interface": self.interface}
        if self.via is not None:
            entry["next-hop-address"] = self.via
        if self.metric is not None:
            entry["metric"] = self.metric
        return entry


def next_hops(routes: Iterable[StaticRoute]) -> set[str]:
    return {route.via for route in routes if route.via}


def check_route(path: str, route: StaticRoute, families: Families, link_name: str) -> Iterator[Finding]:
    version = ipaddress.ip_network(route.to).version
    addressing = families.get(f"ipv{version}")
    if addressing is None:
        yield Finding(
            "gateway-not-on-link",
            f"{path}: {link_name} has no IPv{version} address",
            "Give the interface an address in that IP family.",
        )
        return
    if not route.via:
        return
    via, subnet = ipaddress.ip_address(route.via), addressing.subnet
    if via.version != version:
        yield invalid(f"{path}.via", f"{via} and {route.to} are of different IP families")
    elif subnet and not via.is_link_local and not is_host_address(via, subnet):
        yield Finding("gateway-not-on-link", f"{path}.via: {via} is not a host address in {subnet}, on {link_name}")
