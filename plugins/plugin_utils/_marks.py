"""What the report points out on an interface or a network: a fault, an interruption or a change."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from ..module_utils._base.catalogue.code import ERROR
from ..module_utils._base.documents import Json
from ..module_utils._nmstate.reactivation import STAYS_UP
from ._node_kinds import INTERFACE, LOCALNET, Key, network_key

# The style sheet has a class for each. The most serious comes first.
FAULT, CAUTION, CHANGE = TONES = ("fault", "caution", "change")


class Mark(NamedTuple):
    tone: str
    text: str


Marks = dict[Key, dict[Mark, set[str]]]  # the nodes on which each part has each mark

_CHANGED = Mark(CHANGE, "changed by this run")
_PENDING = Mark(CHANGE, "change pending")
_NAMED_IN_ERROR = Mark(FAULT, "named in an error")
_SESSION_DOWN = Mark(FAULT, "BGP session down")
_STATES = {
    "pending": _PENDING,
    "failed": Mark(FAULT, "failed"),
    "not-ready": Mark(FAULT, "not ready"),
    "departed": Mark(CAUTION, "deleted"),
}


def marks_of(outcome: Json, drawn: Container[Key]) -> Marks:
    marks: Marks = defaultdict(lambda: defaultdict(set))
    for key, mark, nodes in (*_states(outcome), *_changes(outcome), *_effects(outcome), *_errors(outcome)):
        if key in drawn:
            marks[key][mark].update(nodes)
    return dict(marks)


def state_mark(state: str) -> Mark | None:
    """Return the mark for a node's state in a network, or None if the node is ready."""
    return None if state == "ready" else _STATES.get(state, Mark(CAUTION, state.replace("-", " ")))


def down_sessions(status: Json) -> dict[str, str]:
    """Return BGP's state by peer. A session with no report is not known to be down."""
    return {peer: state for peer, state in status["sessions"].items() if state not in (None, "Established")}


def by_seriousness(mark: Mark) -> tuple[int, str]:
    return TONES.index(mark.tone), mark.text


_Marked = Iterator[tuple[Key, Mark, list[str]]]


def _states(outcome: Json) -> _Marked:
    for network in outcome["networks"]:
        for node, status in network["nodes"].items():
            mark = _SESSION_DOWN if down_sessions(status) else state_mark(status["state"])
            if mark:
                yield network_key(network), mark, [node]


def _changes(outcome: Json) -> _Marked:
    """Mark the changes that are complete. The plan gives no network's kind, so a name of two kinds is left unmarked."""
    uses = Counter(network["name"] for network in outcome["networks"])
    complete = {network["name"]: network for network in outcome["networks"] if network["ready"]}
    for entry in outcome["plan"]:
        if (network := complete.get(entry["network"])) and uses[entry["network"]] == 1:
            yield network_key(network), _CHANGED, entry["nodes"] or list(network["nodes"])


def _effects(outcome: Json) -> _Marked:
    for entry in outcome["plan"]:
        for link in entry.get("links", ()):
            if link["effect"] != STAYS_UP:
                yield Key(INTERFACE, link["name"]), Mark(CAUTION, link["effect"].replace("-", " ")), link["nodes"]


def _errors(outcome: Json) -> _Marked:
    for finding in outcome["findings"]:
        if finding["severity"] == ERROR:
            for word in set(re.findall(r"[\w-]+(?:\.[\w-]+)*", finding["message"])):
                yield Key(INTERFACE, word), _NAMED_IN_ERROR, finding["nodes"]
                yield Key(LOCALNET, word), _NAMED_IN_ERROR, finding["nodes"]
