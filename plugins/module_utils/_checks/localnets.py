"""Localnet networks against the nodes' bridge mappings. No status shows a name that is not mapped."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from .._base.findings import Finding, unchecked
from .._objects.anchors import localnet_of
from .._objects.resources import CUDN
from .._objects.secondary import is_placed
from .._plan.changes import KEEP
from .impact import Impact

_NOT_MAPPED = "localnet-not-mapped"
_SOME = "localnet-missing-on-nodes"


def check_localnets(impact: Impact, is_verifying: bool = False) -> Iterator[Finding]:
    """Check the localnet CUDNs that the user wrote. A run only warns of a network that it does not write."""
    for change in impact.plan.of_kind(CUDN):
        if change.wanted and not is_placed(change.wanted) and (localnet := localnet_of(change.wanted)):
            code = _NOT_MAPPED if is_verifying or change.action != KEEP else _SOME
            for finding in check_mapping(change.wanted.name, localnet, impact, code):
                yield finding.guarding([change.wanted.path])


def check_mapping(
    network: str, localnet: str, impact: Impact, code_if_nowhere: str = _NOT_MAPPED, required: list[str] | None = None
) -> Iterator[Finding]:
    """Yield the nodes that lack the mapping. Each node of `required` must have it. With none, some node must."""
    mapped = _mapped_names(impact)
    known = {name for names in mapped.values() for name in names}
    lacking = [node for node, names in mapped.items() if localnet not in names]
    if not mapped:
        message = (
            f"Network {network}: no node reports its bridge mappings, so the mapping of {localnet} could not be checked"
        )
        yield unchecked("localnet-not-checked", message)
    elif localnet not in known:
        (nearest,) = difflib.get_close_matches(localnet, sorted(known), n=1, cutoff=0)
        message = f"Network {network}: no node maps {localnet}; the nearest name is {nearest}"
        yield from (Finding(code_if_nowhere, message, node=node) for node in required or [""])
    elif required:
        message = f"Network {network}: some nodes of its node_selector do not map {localnet}"
        yield from (Finding(_NOT_MAPPED, message, node=node) for node in lacking if node in required)
    else:
        message = f"Network {network}: some schedulable nodes do not map {localnet}"
        untainted = [node for node in lacking if not impact.cluster.nodes[node].repels_pods]
        yield from (Finding(_SOME, message, node=node) for node in untainted)


def _mapped_names(impact: Impact) -> dict[str, set[str]]:
    """Return each node's localnet names. All have OVN's own, so a node with none has a handler too old to tell."""
    mapped = {}
    for name, node in impact.cluster.nodes.items():
        if node.state and node.state.bridge_mappings:
            mapped[name] = set(impact.outcomes.get(name, node.state).bridge_mappings)
    return {name: names for name, names in mapped.items() if names}
