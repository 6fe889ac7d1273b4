"""The report for a change ticket: one HTML page with no script, and a CSV for the fabric team."""

from __future__ import annotations

import csv
import io
from collections import Counter
from html import escape

from ..module_utils._base.documents import Json
from ..module_utils._base.names import join_names, natural
from ._drawing import boxes, draw, reaches

_STYLE = """
body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;margin:2rem auto;max-width:64rem;padding:0 1rem}
h1{font-size:1.5rem;margin-bottom:.2rem}h2{font-size:1.15rem;margin-top:2rem}h3{font-size:1rem;margin-bottom:.3rem}
table{border-collapse:collapse}th,td{border:1px solid #d3d9e0;padding:.3rem .6rem;text-align:left;vertical-align:top}
th{background:#f2f4f7}code{white-space:nowrap}.note{color:#566170;margin:.2rem 0}
.ready{background:#e4f4e8}.pending,.warning,.skipped,.departed,.not-attempted{background:#fdf3d7}
.error,.failed,.not-ready{background:#fbe3e1;font-weight:600}
svg{max-width:100%}svg path{fill:none;stroke:#8792a0;stroke-width:1.5}svg text{font:600 13px system-ui,sans-serif}
svg .caption,svg .column{font-weight:400;font-size:11px;fill:#566170}
.box rect{fill:#f7f9fb;stroke:#8792a0}.fault rect{fill:#fbe3e1;stroke:#b3261e;stroke-width:2}
"""
_ROWS_FOR_EACH_NODE = 12  # above this many nodes, those in the same state share a row
_CSV_COLUMNS = (
    "node",
    "network",
    "interface",
    "nics",
    "switch_ports",
    "vlan",
    "address",
    "asn",
    "peer",
    "peer_asn",
    "prefixes",
)


def _row(cells: list[str], tag: str = "td") -> str:
    return (
        "<tr>" + "".join(each if each.startswith(f"<{tag} ") else f"<{tag}>{each}</{tag}>" for each in cells) + "</tr>"
    )


def _table(head: list[str], rows: list[list[str]]) -> str:
    return f"<table>{_row(head, 'th')}{''.join(map(_row, rows))}</table>" if rows else '<p class="note">None.</p>'


def _marked(word: str) -> str:
    return f'<td class="{escape(word)}">{escape(word)}</td>'


def _nodes(names: list[str]) -> str:
    if len(names) <= 6:
        return escape(join_names(names))
    summary = f"{len(names)} nodes: {escape(join_names(names, 3))}"
    return f"<details><summary>{summary}</summary>{escape(join_names(names, len(names)))}</details>"


def page(outcome: Json, layouts: Json, host: str) -> str:
    verdict = "Failed" if outcome["failed"] else "Ready" if outcome["ready"] else "Changes planned"
    counts = Counter(each["severity"] for each in outcome["findings"])
    findings = [
        [
            _marked(each["severity"]),
            f"<code>{escape(each['code'])}</code>",
            escape(each["message"]),
            _nodes(each["nodes"]),
            escape(each["fix"]),
        ]
        for each in outcome["findings"]
    ]
    planned = Counter((each["network"], each["action"], each["kind"]) for each in outcome["plan"])
    plan = [[*map(escape, key), str(count)] for key, count in planned.items()]
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>Network report: {escape(host)}</title><style>{_STYLE}</style></head><body>"
        f"<h1>Network report: {verdict}</h1>"
        f'<p class="note">{escape(host)}. Errors: {counts["error"]}. Warnings: {counts["warning"]}.</p>'
        f"<h2>Findings</h2>{_table(['Severity', 'Code', 'What', 'Nodes', 'Fix'], findings)}"
        f"<h2>Nodes and networks</h2>{_grid(outcome['networks'])}"
        f"<h2>Layouts</h2>{_drawings(layouts, outcome['findings'])}"
        f"<h2>Plan</h2>{_table(['Network', 'Action', 'Kind', 'Objects'], plan)}</body></html>\n"
    )


def _grid(networks: list[Json]) -> str:
    networks = [each for each in networks if each["nodes"]]
    names = sorted({name for each in networks for name in each["nodes"]}, key=natural)
    rows: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for name in names:
        states = tuple(each["nodes"].get(name, {}).get("state", "") for each in networks)
        rows.setdefault((name * (len(names) <= _ROWS_FOR_EACH_NODE), states), []).append(name)
    troubled_first = sorted(rows.items(), key=lambda row: set(row[0][1]) <= {"ready", ""})
    body = [
        [_nodes(nodes), *(_marked(state) if state else "" for state in states)] for (_, states), nodes in troubled_first
    ]
    return _table(["Node", *(escape(each["name"]) for each in networks)], body)


def _drawings(layouts: Json, findings: list[Json]) -> str:
    nodes_by_drawing: dict[str, list[str]] = {}
    for name, layout in layouts.items():
        faults = " ".join(each["message"] for each in findings if each["severity"] == "error" and name in each["nodes"])
        nodes_by_drawing.setdefault(draw(boxes(layout, faults)), []).append(name)
    ordered = sorted(nodes_by_drawing.items(), key=lambda each: 'class="fault"' not in each[0])
    return "".join(f"<h3>{_nodes(nodes)}</h3>{drawing}" for drawing, nodes in ordered) or '<p class="note">None.</p>'


def sheet(layouts: Json) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_CSV_COLUMNS)
    for name in sorted(layouts, key=natural):
        links = {link["name"]: link for link in layouts[name]["links"]}
        parents = {each for link in links.values() for each in link["below"]}
        for link in (each for each in links.values() if each["addresses"] or each["name"] not in parents):
            nics = _nics(link, links)
            start = [name, link["network"], link["name"], " ".join(each["name"] for each in nics)]
            start += [
                "; ".join(filter(None, (each["switch_port"] for each in nics))),
                link["vlan"],
                " ".join(link["addresses"]),
            ]
            peers = [each for each in layouts[name]["peers"] if reaches(link, each)]
            ends = [[each["own_asn"], each["address"], each["asn"], " ".join(each["prefixes"])] for each in peers]
            writer.writerows([_inert(cell) for cell in start + end] for end in ends or [[""] * 4])
    return text.getvalue()


def _nics(link: Json, links: dict[str, Json]) -> list[Json]:
    names = [link["name"]]
    for name in names:
        names += [each for each in links[name]["below"] if each in links and each not in names]
    return [links[name] for name in names if links[name]["type"] == "ethernet"]


def _inert(cell: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, and a switch chooses its own name."""
    text = "" if cell is None else str(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
