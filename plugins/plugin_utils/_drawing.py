"""A node's layout as SVG: NICs on the left, then bonds, VLANs, VRFs and peers."""

from __future__ import annotations

import ipaddress
import re
from html import escape
from typing import NamedTuple

from ..module_utils._base.documents import Json

_COLUMNS = ("NIC or dummy", "Bond", "VLAN", "VRF", "Peer")
_WIDTH, _HEIGHT, _ACROSS, _DOWN, _TOP = 186, 44, 208, 56, 24


class Box(NamedTuple):
    column: int
    title: str
    caption: str
    left: tuple[str, ...]  # the keys of the boxes that it hangs on
    is_faulty: bool


def reaches(link: Json, peer: Json) -> bool:
    try:
        address = ipaddress.ip_address(peer["address"])
    except ValueError:
        return bool(peer["address"] == link["name"])
    return link["vrf"] == peer["vrf"] and any(
        address in ipaddress.ip_interface(each).network for each in link["addresses"]
    )


def boxes(layout: Json, faults: str) -> dict[str, Box]:
    """`faults` is the text of the node's errors: whatever it names is marked. No box holds a node's own address."""

    def is_named(name: str) -> bool:
        return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", faults))

    found = {}
    for link in layout["links"]:
        networks = (ipaddress.ip_interface(each).network for each in link["addresses"])
        subnets = [str(each) if each.num_addresses > 1 else f"a /{each.prefixlen} of its own" for each in networks]
        caption = ", ".join(filter(None, [link["mode"], *subnets[:1], link["mtu"] and f"MTU {link['mtu']}"]))
        column = {"bond": 1}.get(link["type"], 2 if link["below"] else 0)
        found[f"link {link['name']}"] = Box(
            column, link["name"], caption, tuple(f"link {each}" for each in link["below"]), is_named(link["name"])
        )
    for vrf in sorted({link["vrf"] for link in layout["links"]} - {""}):
        ports = tuple(f"link {link['name']}" for link in layout["links"] if link["vrf"] == vrf)
        found[f"vrf {vrf}"] = Box(3, vrf, "", ports, f"VRF {vrf} has" in faults)
    for peer in layout["peers"]:
        direct = tuple(f"link {link['name']}" for link in layout["links"] if reaches(link, peer))
        caption = f"AS {peer['asn']}, {peer['state'] or 'no report'}"
        left = (f"vrf {peer['vrf']}",) if peer["vrf"] else direct
        is_faulty = peer["state"] not in (None, "Established") or (is_named(peer["address"]) and peer["vrf"] in faults)
        found[f"peer {peer['vrf']} {peer['address']}"] = Box(4, peer["address"], caption, left, is_faulty)
    return found


def draw(found: dict[str, Box]) -> str:
    places: dict[str, tuple[int, float]] = {}
    for column in range(len(_COLUMNS)):
        row = 0.0
        for key in sorted(
            (key for key in found if found[key].column == column), key=lambda key: _level(found[key], places)
        ):
            row = max(row, _level(found[key], places))
            places[key], row = (column, row), row + 1
    height = _TOP + (max((row for _, row in places.values()), default=0) + 1) * _DOWN
    parts = [
        f'<text class="column" x="{index * _ACROSS + 2}" y="14">{name}</text>' for index, name in enumerate(_COLUMNS)
    ]
    for key, box in found.items():
        x, y = _corner(places[key])
        for start_x, start_y in (_corner(places[each]) for each in box.left if each in places):
            bend, middle = x - (_ACROSS - _WIDTH) / 2, _HEIGHT / 2
            parts.append(f'<path d="M{start_x + _WIDTH} {start_y + middle:g}H{bend:g}V{y + middle:g}H{x}"/>')
    for key, box in found.items():
        x, y = _corner(places[key])
        parts.append(
            f'<g class="{"fault" if box.is_faulty else "box"}">'
            f'<rect x="{x}" y="{y:g}" width="{_WIDTH}" height="{_HEIGHT}" rx="5"/>'
            f'<text x="{x + 8}" y="{y + 18:g}">{"&#10007; " * box.is_faulty}{escape(box.title)}</text>'
            f'<text class="caption" x="{x + 8}" y="{y + 35:g}">{escape(box.caption)}</text></g>'
        )
    width = (len(_COLUMNS) - 1) * _ACROSS + _WIDTH + 4
    size = f'viewBox="0 0 {width} {height:g}" width="{width}"'
    return f'<svg {size} role="img" aria-label="Node layout">{"".join(parts)}</svg>'


def _level(box: Box, places: dict[str, tuple[int, float]]) -> float:
    """Level with the first thing that it hangs on, which keeps the lines from crossing."""
    return min((places[each][1] for each in box.left if each in places), default=0.0)


def _corner(place: tuple[int, float]) -> tuple[int, float]:
    return place[0] * _ACROSS + 2, _TOP + place[1] * _DOWN
