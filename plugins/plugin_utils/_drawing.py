"""Lays out the drawing of a kind of node on a grid, from the switch ports on the left to the networks on the right.

A box is as tall as everything that depends on it, and each line is horizontal. So no line crosses a box or another
line. A part with several parents, such as a VRF with two uplinks, is drawn once after each parent.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..module_utils._base.names import natural
from ._boxes import Box, box_of, marks_on, switch_port_box
from ._marks import Marks
from ._node_kinds import Key, Layer, NodeKind, SharedPart

_MOST_SIMILAR = 8  # more branches of one shape than this share their boxes
_HEADINGS = {
    Layer.SWITCH_PORT: "Switch port",
    Layer.NIC: "NIC",
    Layer.BOND: "Bond",
    Layer.VLAN: "VLAN",
    Layer.BRIDGE_OR_VRF: "Bridge or VRF",
    Layer.NETWORK: "Network",
}


class Column(NamedTuple):
    layer: Layer
    depth: int = 0  # above 0 for a part on top of that layer, such as a VLAN on a bridge


class Cell(NamedTuple):
    """A box, or with no box a line, and its place as CSS numbers the lines of a grid."""

    box: Box | None
    row: int
    row_end: int
    column: int
    column_end: int


class Drawing(NamedTuple):
    headings: list[str]
    stacks: list[list[Cell]]  # one grid for each NIC or bond, with everything that depends on it


class _Branch(NamedTuple):
    parts: list[SharedPart]  # several if similar branches were merged
    nodes: set[str]
    column: Column
    children: list[_Branch]
    ports: list[_Branch]  # the NICs of a bond
    shape: Hashable  # equal for branches that differ only in their names and values


_SWITCH_PORTS, _NICS = Column(Layer.SWITCH_PORT), Column(Layer.NIC)


def draw(kind: NodeKind, marks: Marks) -> Drawing:
    roots = _merge_similar(_Tree(kind, marks).roots())
    columns = sorted({*map(Column, Layer), *(column for root in roots for column in _columns(root))})
    grid = _Grid(kind, marks, columns)
    return Drawing([_heading(column) for column in columns], [grid.stack(root) for root in roots])


class _Tree:
    def __init__(self, kind: NodeKind, marks: Marks) -> None:
        self._kind, self._marks = kind, marks
        self._parts = sorted(kind.parts.values(), key=_drawing_order)
        self._uppers: dict[Key, list[SharedPart]] = defaultdict(list)
        for part in self._parts:
            for lower in part.nodes_by_lower:
                self._uppers[lower].append(part)

    def roots(self) -> list[_Branch]:
        bonds = [part for part in self._parts if self._is_bond_of_nics(part)]
        roots = [self._bond_with_ports(bond) for bond in bonds]
        for part in self._parts:
            uppers = self._uppers[part.example.key]
            is_only_a_port = bool(uppers) and all(map(self._is_bond_of_nics, uppers))
            if not part.nodes_by_lower and not is_only_a_port:
                roots.append(self._branch(part, part.nodes, Column(part.example.layer), ()))
        return roots

    def _is_bond_of_nics(self, part: SharedPart) -> bool:
        ports = [self._kind.parts[key].example for key in part.nodes_by_lower]
        return part.example.layer == Layer.BOND and bool(ports) and all(port.is_cabled for port in ports)

    def _bond_with_ports(self, bond: SharedPart) -> _Branch:
        nics = sorted((self._kind.parts[key] for key in bond.nodes_by_lower), key=_drawing_order)
        ports = [_Branch([nic], nic.nodes, _NICS, [], [], None) for nic in nics]
        # Its own shape, because merged bonds would not show which NIC is in which bond.
        return self._branch(bond, bond.nodes, Column(Layer.BOND), ())._replace(ports=ports, shape=bond.example.key)

    def _branch(self, part: SharedPart, nodes: set[str], column: Column, path: tuple[Key, ...]) -> _Branch:
        key = part.example.key
        children = []
        for upper in self._uppers[key]:
            # A user's own manifest can describe a loop.
            if upper.example.key not in (*path, key) and not self._is_bond_of_nics(upper):
                upper_column = _column_after(column, upper.example.layer)
                children.append(self._branch(upper, upper.nodes_by_lower[key] & nodes, upper_column, (*path, key)))
        children = [child for child in children if child.nodes]
        is_everywhere = len(nodes) == len(self._kind.nodes)
        own_marks = frozenset(marks_on(part, self._marks))
        shape = (part.example.noun, column, is_everywhere, own_marks, frozenset(child.shape for child in children))
        return _Branch([part], nodes, column, children, [], shape)


def _drawing_order(part: SharedPart) -> tuple[bool, Layer, list[object]]:
    return not part.example.is_cabled, part.example.layer, natural(part.example.key.name)


def _column_after(lower: Column, layer: Layer) -> Column:
    return Column(layer) if layer > lower.layer else Column(lower.layer, lower.depth + 1)


def _merge_similar(branches: list[_Branch]) -> list[_Branch]:
    """Merge branches of one shape where there are many. A fault or a change is part of the shape, so it stands out."""
    by_shape: dict[Hashable, list[_Branch]] = defaultdict(list)
    for branch in branches:
        by_shape[branch.shape].append(branch)
    kept = []
    for similar in by_shape.values():
        kept += [_merged(similar)] if len(similar) > _MOST_SIMILAR else similar
    return [branch._replace(children=_merge_similar(branch.children)) for branch in kept]


def _merged(branches: list[_Branch]) -> _Branch:
    parts = {part.example.key: part for branch in branches for part in branch.parts}
    nodes = {node for branch in branches for node in branch.nodes}
    children = [child for branch in branches for child in branch.children]
    return branches[0]._replace(parts=list(parts.values()), nodes=nodes, children=children)


def _columns(branch: _Branch) -> Iterator[Column]:
    yield branch.column
    for child in branch.children:
        yield from _columns(child)


def _heading(column: Column) -> str:
    return "" if column.depth else _HEADINGS[column.layer]


def _height(branch: _Branch) -> int:
    return max(1, len(branch.ports), sum(map(_height, branch.children)))


class _Grid:
    def __init__(self, kind: NodeKind, marks: Marks, columns: list[Column]) -> None:
        self._kind, self._marks = kind, marks
        # Every second track of the grid is a gap for the lines.
        self._tracks = {column: 2 * index + 1 for index, column in enumerate(columns)}

    def stack(self, root: _Branch) -> list[Cell]:
        cells = []
        for row, port in enumerate(root.ports, start=1):
            cells += [*self._cells(port, row), self._line(port.column, root.column, row)]
        return [*cells, *self._cells(root, 1)]

    def _cells(self, branch: _Branch, row: int) -> Iterator[Cell]:
        if branch.parts[0].example.is_cabled:
            yield self._cell(switch_port_box(branch.parts), _SWITCH_PORTS, row, 1)
            yield self._line(_SWITCH_PORTS, branch.column, row)
        box = box_of(branch.parts, self._marks, branch.nodes, len(self._kind.nodes))
        yield self._cell(box, branch.column, row, _height(branch))
        for child in branch.children:
            yield self._line(branch.column, child.column, row)
            yield from self._cells(child, row)
            row += _height(child)

    def _cell(self, box: Box, column: Column, row: int, height: int) -> Cell:
        return Cell(box, row, row + height, self._tracks[column], self._tracks[column] + 1)

    def _line(self, left: Column, right: Column, row: int) -> Cell:
        return Cell(None, row, row + 1, self._tracks[left] + 1, self._tracks[right])
