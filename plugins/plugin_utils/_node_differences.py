"""The nodes that differ from the rest: in their state, in what they have, or in a setting."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..module_utils._base.catalogue.code import ERROR
from ..module_utils._base.documents import Json
from ..module_utils._base.names import natural
from ._marks import CAUTION, CHANGE, FAULT, Mark, by_seriousness, down_sessions, state_mark
from ._name_ranges import listed
from ._node_kinds import Attribute, Layer, NodeKind, SharedPart

_MOST_NAMES = 6


class DifferingNodes(NamedTuple):
    nodes: list[str]
    differences: tuple[Mark, ...]


class _Difference(NamedTuple):
    nodes: Iterable[str]
    mark: Mark  # its text goes before the list of subjects
    subject: str


def differing_nodes(outcome: Json, kinds: list[NodeKind]) -> list[DifferingNodes]:
    """Return the nodes in groups that differ in the same way, the most serious first."""
    found = [*_states(outcome["networks"]), *_findings(outcome["findings"], kinds)]
    for kind in kinds:
        for part in kind.parts.values():
            found += [*_presence(part, kind), *_settings(part)]
    subjects: dict[str, dict[Mark, set[str]]] = defaultdict(lambda: defaultdict(set))
    for difference in found:
        for node in difference.nodes:
            subjects[node][difference.mark].add(difference.subject)
    groups: dict[frozenset[tuple[Mark, frozenset[str]]], list[str]] = defaultdict(list)
    for node in sorted(subjects, key=natural):
        groups[frozenset((mark, frozenset(names)) for mark, names in subjects[node].items())].append(node)
    rows = [DifferingNodes(nodes, _sentences(subjects[nodes[0]])) for nodes in groups.values()]
    return sorted(rows, key=lambda row: by_seriousness(row.differences[0])[0])


def _sentences(subjects: dict[Mark, set[str]]) -> tuple[Mark, ...]:
    marks = sorted(subjects, key=by_seriousness)
    return tuple(Mark(mark.tone, f"{mark.text}: {listed(subjects[mark], _MOST_NAMES)}") for mark in marks)


def _states(networks: list[Json]) -> Iterator[_Difference]:
    for network in networks:
        # A pending change sets a node apart only from nodes that already have the change.
        has_ready_node = any(status["state"] == "ready" for status in network["nodes"].values())
        for node, status in network["nodes"].items():
            mark = state_mark(status["state"])
            if mark and (has_ready_node or status["state"] != "pending"):
                yield _Difference([node], Mark(mark.tone, mark.text.capitalize()), network["name"])
            for peer, state in down_sessions(status).items():
                yield _Difference([node], Mark(FAULT, f"BGP session is {state}"), f"{peer} ({network['name']})")


def _findings(findings: list[Json], kinds: list[NodeKind]) -> Iterator[_Difference]:
    every_node = {node for kind in kinds for node in kind.nodes}
    for finding in findings:
        if len(every_node) > 1 and every_node.issubset(finding["nodes"]):
            continue
        mark = Mark(FAULT, "Errors") if finding["severity"] == ERROR else Mark(CAUTION, "Warnings")
        yield _Difference(finding["nodes"], mark, finding["code"])


def _presence(part: SharedPart, kind: NodeKind) -> Iterator[_Difference]:
    """Report the smaller side: the few nodes that lack a part, or the few that have it."""
    noun = "network" if part.example.layer == Layer.NETWORK else part.example.noun
    others = kind.nodes - part.nodes
    if len(others) < len(part.nodes):
        yield _Difference(others, Mark(CHANGE, f"Without {noun}"), part.example.key.name)
    else:
        yield _Difference(part.nodes, Mark(CHANGE, f"Additional {noun}"), part.example.key.name)


def _settings(part: SharedPart) -> Iterator[_Difference]:
    variants: dict[Attribute, dict[str, set[str]]] = defaultdict(dict)
    for (attribute, value), nodes in part.nodes_by_value.items():
        if attribute.is_uniform:
            variants[attribute][value] = nodes
    for attribute, nodes_by_value in variants.items():
        usual, *unusual = sorted(nodes_by_value, key=lambda value: -len(nodes_by_value[value]))
        for value in unusual:
            text = f"{attribute.label} {value} instead of {usual}".strip()
            yield _Difference(nodes_by_value[value], Mark(CAUTION, text), part.example.key.name)
