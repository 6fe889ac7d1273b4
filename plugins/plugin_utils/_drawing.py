"""A node's layout as the shapes of an SVG: NICs on the left, then bonds, VLANs, bridges, VRFs and peers."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..module_utils._base.documents import Json
from ..module_utils._nmstate.links.registry import type_named
from ..module_utils._output.topology import reaches

_COLUMNS = ("NIC or dummy", "Partition", "Bond", "VLAN", "Bridge", "On the bridge", "Secondary network", "VRF", "Peer")
_NICS, _PARTITIONS, _BONDS, _VLANS, _BRIDGES, _BRIDGED, _SECONDARY, _VRFS, _PEERS = range(len(_COLUMNS))
_ALWAYS_SHOWN = {_NICS, _BONDS, _VLANS, _VRFS, _PEERS}
_CAPTION_LENGTH = 32  # what fits in a box
_WIDTH, _HEIGHT, _ACROSS, _DOWN, _TOP = 186, 44, 208, 56, 24


class Box(NamedTuple):
    column: int
    title: str
    caption: str
    left: tuple[str, ...]  # the keys of the boxes that it hangs on
    is_faulty: bool


class Label(NamedTuple):
    x: int
    y: int
    text: str


class Shape(NamedTuple):
    """A box in its place."""

    x: int
    y: int
    title: Label
    caption: Label
    is_faulty: bool
    width: int = _WIDTH
    height: int = _HEIGHT


class Drawing(NamedTuple):
    """It holds no node's own address, so nodes that are alike have equal drawings."""

    width: int
    height: int
    headings: tuple[Label, ...]
    lines: tuple[str, ...]  # SVG path data
    shapes: tuple[Shape, ...]

    @property
    def has_fault(self) -> bool:
        return any(shape.is_faulty for shape in self.shapes)


def draw(layout: Json, faults: str) -> Drawing:
    """`faults` is the text of the node's errors: whatever it names is marked."""
    boxes = _boxes(layout, faults)
    rows = _rows(boxes)
    columns = sorted(_ALWAYS_SHOWN | {box.column for box in boxes.values()})
    edges = {column: place * _ACROSS + 2 for place, column in enumerate(columns)}
    shapes = {key: _shape(box, edges[box.column], rows[key]) for key, box in boxes.items()}
    return Drawing(
        width=edges[_PEERS] + _WIDTH + 2,
        height=_TOP + (max(rows.values(), default=0) + 1) * _DOWN,
        headings=tuple(Label(edge, 14, _COLUMNS[column]) for column, edge in edges.items()),
        lines=tuple(_lines(boxes, shapes)),
        shapes=tuple(shapes.values()),
    )


def _boxes(layout: Json, faults: str) -> dict[str, Box]:
    links = layout["links"]
    bridges = {link["name"] for link in links if type_named(link["type"]).is_bridge}
    boxes = {_key(link): _link_box(link, bridges, faults) for link in links}
    for link in links:
        boxes.update(_boxes_on_bridge(link, faults))
    for vrf in sorted({link["vrf"] for link in links if _vrf_key(link["vrf"]) not in boxes} - {""}):
        ports = tuple(_link_key(link["name"]) for link in links if link["vrf"] == vrf)
        boxes[_vrf_key(vrf)] = Box(_VRFS, vrf, "", ports, f"VRF {vrf} has" in faults)
    for peer in layout["peers"]:
        boxes[f"peer {peer['vrf']} {peer['address']}"] = _peer_box(peer, links, faults)
    return boxes


def _boxes_on_bridge(bridge: Json, faults: str) -> Iterator[tuple[str, Box]]:
    for localnet in bridge.get("localnets", ()):
        yield _localnet_key(localnet), Box(_BRIDGED, localnet, "localnet", (_key(bridge),), _is_named(localnet, faults))
    for network in bridge.get("secondary_networks", ()):
        name, localnet = network["name"], network["localnet"]
        tag = f"VLAN {network['vlan']}" if network["vlan"] else "untagged"
        left = _localnet_key(localnet) if localnet else _key(bridge)
        caption = f"{tag}, MTU {network['mtu']}"
        yield f"network {name}", Box(_SECONDARY, name, caption, (left,), _is_named(name, faults))


def _localnet_key(name: str) -> str:
    return f"localnet {name}"


def _key(link: Json) -> str:
    return _vrf_key(link["name"]) if type_named(link["type"]).routes_its_ports else _link_key(link["name"])


def _link_key(name: str) -> str:
    return f"link {name}"


def _vrf_key(name: str) -> str:
    return f"vrf {name}"


def _link_box(link: Json, bridges: set[str], faults: str) -> Box:
    lower = tuple(map(_link_key, link["below"]))
    return Box(_column(link, bridges), link["name"], _caption(link), lower, _is_named(link["name"], faults))


def _column(link: Json, bridges: set[str]) -> int:
    link_type = type_named(link["type"])
    if link_type.aggregates_ports:
        return _BONDS
    if link_type.is_bridge:
        return _BRIDGES
    if link_type.routes_its_ports:
        return _VRFS
    if not link["below"]:
        return _NICS
    if not bridges.isdisjoint(link["below"]):
        return _BRIDGED
    return _PARTITIONS if link_type.is_nic else _VLANS


def _caption(link: Json) -> str:
    parts = [link["mode"]] if link["mode"] else []
    if link["addresses"]:
        subnet = ipaddress.ip_interface(link["addresses"][0]).network
        parts.append(str(subnet) if subnet.num_addresses > 1 else f"a /{subnet.prefixlen} of its own")
    if link["mtu"]:
        parts.append(f"MTU {link['mtu']}")
    own = [link["caption"]] if link.get("caption") else []
    # Where not all fits, the MTU gives way.
    whole = ", ".join(own + parts)
    return ", ".join(own + parts[:-1]) if own and link["mtu"] and len(whole) > _CAPTION_LENGTH else whole


def _peer_box(peer: Json, links: list[Json], faults: str) -> Box:
    if peer["vrf"]:
        left = [_vrf_key(peer["vrf"])]
    else:
        left = [_link_key(link["name"]) for link in links if reaches(link, peer)]
    is_down = peer["state"] not in (None, "Established")
    is_blamed = _is_named(peer["address"], faults) and peer["vrf"] in faults
    caption = f"AS {peer['asn']}, {peer['state'] or 'no report'}"
    return Box(_PEERS, peer["address"], caption, tuple(left), is_down or is_blamed)


def _is_named(name: str, faults: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", faults))


def _rows(boxes: dict[str, Box]) -> dict[str, int]:
    rows: dict[str, int] = {}

    def level(key: str) -> int:
        """That of the first thing that it hangs on, which keeps the lines from crossing."""
        return min((rows[left] for left in boxes[key].left if left in rows), default=0)

    for column in range(len(_COLUMNS)):
        free_row = 0
        keys = [key for key, box in boxes.items() if box.column == column]
        for key in sorted(keys, key=level):
            rows[key] = max(free_row, level(key))
            free_row = rows[key] + 1
    return rows


def _shape(box: Box, x: int, row: int) -> Shape:
    y = _TOP + row * _DOWN
    return Shape(x, y, Label(x + 8, y + 18, box.title), Label(x + 8, y + 35, box.caption), box.is_faulty)


def _lines(boxes: dict[str, Box], shapes: dict[str, Shape]) -> Iterator[str]:
    middle = _HEIGHT // 2
    for key, box in boxes.items():
        end = shapes[key]
        bend = end.x - (_ACROSS - _WIDTH) // 2
        for start in filter(None, map(shapes.get, box.left)):
            yield f"M{start.x + _WIDTH} {start.y + middle}H{bend}V{end.y + middle}H{end.x}"
