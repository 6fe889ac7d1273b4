"""The CSV for the fabric team: a row for each link of a node and each peer on it."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator

from ..module_utils._base.documents import Json
from ..module_utils._base.names import natural
from ..module_utils._nmstate.links.registry import type_named
from ..module_utils._output.topology import reaches

_LINK_COLUMNS = ("node", "network", "interface", "nics", "switch_ports", "vlan", "address")
_PEER_COLUMNS = ("asn", "peer", "peer_asn", "prefixes")


def csv_report(layouts: Json) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, (*_LINK_COLUMNS, *_PEER_COLUMNS))
    writer.writeheader()
    for node in sorted(layouts, key=natural):
        for row in _rows(node, layouts[node]):
            writer.writerow({column: _escaped_formula(cell) for column, cell in row.items()})
    return text.getvalue()


def _rows(node: str, layout: Json) -> Iterator[Json]:
    links = {link["name"]: link for link in layout["links"]}
    lower = {name for link in links.values() for name in link["below"]}
    for link in links.values():
        if (link["name"] in lower or not link["network"]) and not link["addresses"]:
            continue  # the interface shows in its dependents' rows, or is only mapped
        cells = {"node": node, **_link_cells(link, links)}
        rows = [{**cells, **_peer_cells(peer)} for peer in layout["peers"] if reaches(link, peer)]
        yield from rows or [cells]


def _link_cells(link: Json, links: dict[str, Json]) -> Json:
    nics = _nics_under(link, links)
    return {
        "network": link["network"],
        "interface": link["name"],
        "nics": " ".join(nic["name"] for nic in nics),
        "switch_ports": "; ".join(nic["switch_port"] for nic in nics if nic["switch_port"]),
        "vlan": link["vlan"],
        "address": " ".join(link["addresses"]),
    }


def _peer_cells(peer: Json) -> Json:
    return {
        "asn": peer["own_asn"],
        "peer": peer["address"],
        "peer_asn": peer["asn"],
        "prefixes": " ".join(peer["prefixes"]),
    }


def _nics_under(link: Json, links: dict[str, Json]) -> list[Json]:
    names = [link["name"]]
    for name in names:
        names += [lower for lower in links[name]["below"] if lower in links and lower not in names]
    return [links[name] for name in names if type_named(links[name]["type"]).is_nic and not links[name]["below"]]


def _escaped_formula(cell: object) -> str:
    """Escape a cell that starts like a formula. A spreadsheet would run it, and a switch chooses its own name."""
    text = "" if cell is None else str(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
