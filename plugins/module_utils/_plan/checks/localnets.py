"""Localnet networks against the nodes' bridge mappings. No status shows a name that is not mapped."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from ..._base.findings import Finding
from ..._objects.anchors import localnet_of
from ..._objects.resources import CUDN
from ..changes import KEEP
from ..impact import Impact

_SOME = "localnet-missing-on-nodes"


def check_localnets(impact: Impact, is_verifying: bool = False) -> Iterator[Finding]:
    """A run only warns of a network that it does not write."""
    for change in impact.plan.of_kind(CUDN):
        if change.wanted and (localnet := localnet_of(change.wanted)):
            code = "localnet-not-mapped" if is_verifying or change.action != KEEP else _SOME
            yield from _check_localnet(change.wanted.name, localnet, code, impact)


def _check_localnet(network: str, localnet: str, code_if_nowhere: str, impact: Impact) -> Iterator[Finding]:
    mapped = _mapped_names(impact)
    known = {name for names in mapped.values() for name in names}
    if not mapped:
        message = f"Network {network}: no node reports its bridge mappings, so {localnet} could not be looked for"
        yield Finding("localnet-not-checked", message)
    elif localnet not in known:
        (nearest,) = difflib.get_close_matches(localnet, sorted(known), n=1, cutoff=0)
        yield Finding(code_if_nowhere, f"Network {network}: no node maps {localnet}; the nearest name is {nearest}")
    else:
        for node, names in mapped.items():
            if localnet not in names and not impact.cluster.nodes[node].repels_pods:
                yield Finding(_SOME, f"Network {network}: some nodes that take pods do not map {localnet}", node=node)


def _mapped_names(impact: Impact) -> dict[str, set[str]]:
    """Every node has OVN's own mapping, so one that reports none has a handler too old to tell."""
    mapped = {}
    for name, node in impact.cluster.nodes.items():
        if node.state and node.state.bridge_mappings:
            mapped[name] = set(impact.outcomes.get(name, node.state).bridge_mappings)
    return {name: names for name, names in mapped.items() if names}
