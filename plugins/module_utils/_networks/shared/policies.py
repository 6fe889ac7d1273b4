"""Building blocks of NodeNetworkConfigurationPolicies."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.documents import Json
from ..._base.findings import Finding
from ..._objects.cluster import Cluster


def route_entry(route: Json, interface: str) -> Json:
    """No table is named. A tenant's routes get theirs node by node, in _plan/route_tables.py."""
    optional = {"next-hop-address": route["via"], "metric": route["metric"]}
    return {
        "destination": route["to"],
        "next-hop-interface": interface,
        **{key: value for key, value in optional.items() if value is not None},
    }


def desired_state(interfaces: list[Json], routes: list[Json]) -> Json:
    return {"interfaces": interfaces, **({"routes": {"config": routes}} if routes else {})}


def check_selector(path: str, selector: dict[str, str] | None, cluster: Cluster) -> Iterator[Finding]:
    if not cluster.matching(selector):
        labels = ", ".join(f"{key}={value}" for key, value in (selector or {}).items())
        yield Finding("selector-matches-nothing", f"{path}: no node has the labels {labels}")
