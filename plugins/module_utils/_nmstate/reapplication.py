"""Which interfaces nmstate hands to NetworkManager again when it applies a document.

nmstate does not skip an interface that is already as the document says, and it also edits interfaces that the document
does not name, to store a route, a rule or the resolvers in their profiles.
"""

from __future__ import annotations

from collections.abc import Sequence

from .._base.documents import dig
from .compare import would_change
from .graph import LinkGraph
from .reactivation import INTERRUPTED, STAYS_UP, effects_on
from .rule import read_rules
from .state import NetState

_LOOPBACK = "lo"  # this profile takes the routes and rules that have no other interface
_GLOBAL_RESOLVERS_SINCE = (2, 2, 55)


def reapplied_interfaces(state: NetState, node: NetState, earlier: Sequence[NetState]) -> set[str]:
    """Return the interfaces that are reapplied, reactivated or deleted. `earlier` is what policies declare by now."""
    names = {link.name for link in state.interfaces.values() if link.state != "ignore"}
    names |= _taken_down(state, node, earlier)
    names |= _route_holders(state, node)
    names |= _rule_holders(state, node, earlier)
    if may_store_resolvers_anywhere(state, node):
        names |= node.interfaces.keys()
    return names


def _taken_down(state: NetState, node: NetState, earlier: Sequence[NetState]) -> set[str]:
    (effects,) = effects_on(node, [state], earlier)
    broken = [effect.link for effect in effects if effect.kind not in (STAYS_UP, INTERRUPTED)]
    # A change of a parent, if only of its MTU, can make NetworkManager activate the interfaces on it again.
    changed = [link.name for link in state.links() if would_change(link, node.counterpart(link))]
    return set(LinkGraph(node).stacked_on([*broken, *changed]))


def _route_holders(state: NetState, node: NetState) -> set[str]:
    names: set[str] = set()
    for route in state.routes:
        affected = node.static_route_index.covered_by(route) if route.absent else [route]
        names.update(changed_route.interface or _LOOPBACK for changed_route in affected)
        if route.type:
            names.add(_LOOPBACK)  # a report does not show every such route
    return names


def _rule_holders(state: NetState, node: NetState, earlier: Sequence[NetState]) -> set[str]:
    names: set[str] = set()
    for rule in read_rules(state.document):
        if rule.absent:
            names |= _possible_rule_holders(node, earlier)
        elif rule.iif:
            names.add(rule.iif)
        elif not _has_addressed_interface(state, f"ipv{rule.version}"):
            names.add(_LOOPBACK)
    return names


def _possible_rule_holders(node: NetState, earlier: Sequence[NetState]) -> set[str]:
    """Return the profiles that may have a rule, which no report shows.

    If a policy created the rule, it is in a profile that the policy edited.
    """
    with_rules = [state for state in earlier if read_rules(state.document)]
    if not with_rules:
        return set(node.interfaces)
    names = {_LOOPBACK}
    for state in with_rules:
        names.update(state.interfaces)
        names.update(route.interface for route in state.routes)
        names.update(rule.iif for rule in read_rules(state.document))
    return names


def _has_addressed_interface(state: NetState, family: str) -> bool:
    return any(family in link.ip and link.ip[family].enabled for link in state.interfaces.values())


def may_store_resolvers_anywhere(state: NetState, node: NetState) -> bool:
    """Return whether nmstate picks a profile for the resolvers, or clears theirs, in place of storing them for the
    node.
    """
    if state.resolver_settings is None:
        return False
    servers = state.resolver_settings.get("server", dig(node.resolver_settings, "server"))
    if not servers or "%" in str(servers):
        return True
    settings = [family for link in state.interfaces.values() for family in link.ip.values()]
    if any(family.dynamic and dict(family.switches).get("auto-dns", True) for family in settings):
        return True
    return node.nmstate_version < _GLOBAL_RESOLVERS_SINCE and any(family.addresses for family in settings)
