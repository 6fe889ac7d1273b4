"""The HTML report: one page with no script. This file prepares the values, and the template escapes them."""

from __future__ import annotations

from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import jinja2

from ..module_utils._base.catalogue.code import ERROR, WARNING
from ..module_utils._base.documents import Json
from ..module_utils._base.names import join_names, natural
from ._drawing import Drawing, draw

_TEMPLATE = Path(__file__).with_name("_html_report.html.j2")
_MOST_NODES_IN_OWN_ROWS = 12  # above it, nodes in the same state share a row
_MOST_NODES_UNFOLDED = 6


class NodeList(NamedTuple):
    names: str
    summary: str = ""  # shown in place of a long list, which is folded


class GridRow(NamedTuple):
    nodes: NodeList
    states: tuple[str, ...]  # by network; empty where the node is not in it


def html_report(outcome: Json, layouts: Json, host: str, time: datetime) -> str:
    findings = outcome["findings"]
    severities = Counter(finding["severity"] for finding in findings)
    networks = [network for network in outcome["networks"] if network["nodes"]]
    return _template().render(
        host=host,
        time=time.strftime("%Y-%m-%d %H:%M:%S %Z"),
        cluster=outcome.get("cluster_id"),
        revision=outcome.get("revision"),
        reason=outcome.get("reason"),
        summary=outcome.get("summary"),
        verdict=_verdict(outcome),
        errors=severities[ERROR],
        warnings=severities[WARNING],
        findings=[{**finding, "nodes": _node_list(finding["nodes"])} for finding in findings],
        networks=[network["name"] for network in networks],
        grid=_grid(networks),
        drawings=_drawings(layouts, findings),
        plan=_plan_rows(outcome["plan"]),
    )


def _plan_rows(plan: list[Json]) -> list[tuple[str, str, str, int]]:
    """Count each object once. The plan lists a bundle once for each network that it holds."""
    networks_by_object: dict[tuple[str, str, str], list[str]] = {}
    for entry in plan:
        networks = networks_by_object.setdefault((entry["action"], entry["kind"], entry["name"]), [])
        networks.append(entry["network"])
    counts: Counter[tuple[str, str, str]] = Counter()
    for (action, kind, _name), networks in networks_by_object.items():
        counts[join_names(networks), action, kind] += 1
    return [(*row, count) for row, count in counts.items()]


def _template() -> jinja2.Template:
    """Not Ansible's templar, which escapes nothing and may evaluate a value as a template."""
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))


def _verdict(outcome: Json) -> str:
    if outcome["failed"]:
        return "Failed"
    return "Ready" if outcome["ready"] else "Changes planned"


def _node_list(names: list[str]) -> NodeList:
    if len(names) <= _MOST_NODES_UNFOLDED:
        return NodeList(join_names(names))
    return NodeList(join_names(names, len(names)), f"{len(names)} nodes: {join_names(names, 3)}")


def _grid(networks: list[Json]) -> list[GridRow]:
    """Nodes that are not ready come first."""
    names = sorted({name for network in networks for name in network["nodes"]}, key=natural)
    if len(names) <= _MOST_NODES_IN_OWN_ROWS:
        rows = [GridRow(_node_list([name]), _states(name, networks)) for name in names]
    else:
        alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in names:
            alike[_states(name, networks)].append(name)
        rows = [GridRow(_node_list(nodes), states) for states, nodes in alike.items()]
    return sorted(rows, key=lambda row: set(row.states) <= {"ready", ""})


def _states(node: str, networks: list[Json]) -> tuple[str, ...]:
    return tuple(network["nodes"].get(node, {}).get("state", "") for network in networks)


def _drawings(layouts: Json, findings: list[Json]) -> list[tuple[NodeList, Drawing]]:
    """Nodes that look alike share a drawing. Those with a fault come first."""
    errors = [finding for finding in findings if finding["severity"] == ERROR]
    alike: dict[Drawing, list[str]] = defaultdict(list)
    for name, layout in layouts.items():
        faults = " ".join(error["message"] for error in errors if name in error["nodes"])
        alike[draw(layout, faults)].append(name)
    ordered = sorted(alike, key=lambda drawing: not drawing.has_fault)
    return [(_node_list(alike[drawing]), drawing) for drawing in ordered]
