"""The rules of an owner's history: what a revision records, which are kept, and which one a job takes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._layouts.bundles import PER_NODE
from .._layouts.choice import LAYOUT
from .._objects.cluster import Cluster
from .._objects.network import Network, identity_of, label_value
from .._objects.resources import POLICY
from .._objects.revisions import DAMAGED, GREEN, REVERTED, Revision, damaged
from .._schema.schema import read_options
from .registry import KINDS, NETWORKS, SINGLE_OBJECTS
from .request import Request

History = Sequence[Revision]  # oldest first

_KEPT = 10


def with_variables_read(revision: Revision) -> Revision:
    """As a user's are, so that they have today's keys and defaults."""
    try:
        variables = read_options(revision.variables, {**NETWORKS, **SINGLE_OBJECTS, "layout": LAYOUT})
    except RunError as error:
        return damaged(revision.number, f"its variables have {len(error.findings)} faults")
    return replace(revision, variables={name: value for name, value in variables.items() if value})


def outcome_of(request: Request, networks: list[Network], cluster: Cluster, history: History) -> Revision:
    """All that the owner has after the run, since one run may name only a part. It has no number yet."""
    names = _stored(request.owner, cluster)
    names |= {network.identity[1:] for network in networks}
    names -= {network.identity[1:] for network in networks if network.absent}
    earlier = next((each.variables for each in reversed(history) if each.outcome == GREEN), {})
    given = {each.kind.variable: each.given for each in request.definitions if not each.removing}

    def exists(kind: str, name: str) -> bool:
        return (kind, label_value(name)) in names

    variables: Json = {}
    for kind in KINDS:
        if kind.option and (value := kind.recorded(earlier.get(kind.variable), given.get(kind.variable), exists)):
            variables[kind.variable] = value
    if _layout_after(request, networks, history) == PER_NODE:
        variables["layout"] = PER_NODE
    return Revision(0, variables=variables, networks=[list(name) for name in sorted(names)])


def _layout_after(request: Request, networks: list[Network], history: History) -> str | None:
    """A run that names no layout, or compiles no policy, keeps that of the run before it."""
    compiles = any(network.of_kind(POLICY) and not network.handling.is_given for network in networks)
    if compiles and request.layout:
        return request.layout
    latest = latest_standing(history)
    return latest.variables.get("layout") if latest else None


def layout_to_restore(target: Revision, history: History) -> str | None:
    """Returns the layout that the target names, if a later run has left it. Otherwise a rollback moves nothing."""
    layout = target.variables.get("layout")
    later = [each for each in history if each.number > target.number and each.outcome not in (REVERTED, DAMAGED)]
    return layout if any(each.variables.get("layout") != layout for each in later) else None


def outdated(history: History) -> list[Revision]:
    """The last green one stays however many runs have failed since."""
    green = [each.number for each in history if each.outcome == GREEN][-1:]
    return [each for each in history[:-_KEPT] if each.number not in green]


def last_green(history: History) -> Revision:
    return _newest_green(history, "No run has ended green on every node")


def latest_standing(history: History) -> Revision | None:
    """Returns what the last run that was not reverted set out for."""
    return next((each for each in reversed(history) if each.outcome != REVERTED), None)


def wants_the_same(first: Revision, second: Revision) -> bool:
    """However the variables are spelt."""
    return first.networks == second.networks and _entries(first) == _entries(second)


def settled_networks(request: Request, history: History) -> set[tuple[str, str]]:
    """Returns the request's networks that a green run made as they are described, and that no run has edited since."""
    standing = [each for each in history if each.outcome != REVERTED]
    green = [place for place, each in enumerate(standing) if each.outcome == GREEN]
    if not green:
        return set()
    recorded = [_entries(revision) for revision in standing[green[-1] :]]
    return {
        (definition.kind.label, label_value(entry.name))
        for definition in request.definitions
        for entry in definition.entries
        if all(entries.get((definition.kind.label, label_value(entry.name))) == entry.spec for entries in recorded)
    }


def numbered(history: History, revision_number: int) -> Revision:
    for revision in history:
        if revision.number == revision_number:
            return _whole(revision)
    kept = ", ".join(str(each.number) for each in history) or "none"
    raise RunError(Finding("revision-missing", f"There is no revision {revision_number}. Those kept are: {kept}"))


def rollback_target(history: History) -> Revision:
    """A rollback that is run again goes to the same revision, and not back to what it took away."""
    standing = [each for each in history if each.outcome != REVERTED]
    if not standing:
        raise RunError(Finding("revision-missing", "No revision is recorded"))
    latest = _whole(standing[-1])
    if latest.restores:
        return replace(latest, number=latest.restores)
    earlier = [each for each in standing[:-1] if latest.outcome != GREEN or not each.describes_the_same(latest)]
    return _newest_green(earlier, f"No green revision before {latest.number} differs from it")


def _newest_green(history: History, problem: str) -> Revision:
    """One that is damaged may be the right one, so none before it is taken in its place."""
    for revision in reversed(history):
        if _whole(revision).outcome == GREEN:
            return revision
    raise RunError(Finding("revision-missing", problem))


def _whole(revision: Revision) -> Revision:
    if revision.outcome == DAMAGED:
        raise RunError(damage_of(revision))
    return revision


def damage_of(revision: Revision) -> Finding:
    return Finding("revision-damaged", f"Revision {revision.number} cannot be read: {revision.summary}")


def check_restorable(target: Revision, history: History, cluster: Cluster, owner: str) -> Iterator[Finding]:
    stored = _stored(owner, cluster)
    described = _entries(target)
    edited = {name for each in history if each.number > target.number for name in _entries(each)}
    for kind, name in target.networks:
        if (kind, name) in described and (kind, name) not in stored:
            yield Finding("not-put-back", f"{name} was deleted, and comes back as a new network, with new addresses")
        elif (kind, name) not in described and ((kind, name) in edited or (kind, name) not in stored):
            yield Finding("not-put-back", f"Revision {target.number} has no variables for {name}, which stays as it is")
    if "layout" not in target.variables and _has_bundles_since(target, history, cluster, owner):
        message = f"Revision {target.number} names no layout, so the networks that are per_node stay so"
        yield Finding("not-put-back", message, "To move them, run apply with day2net_layout: per_network.")


def _has_bundles_since(target: Revision, history: History, cluster: Cluster, owner: str) -> bool:
    was_moved = any("layout" in each.variables for each in history if each.number > target.number)
    return was_moved and any(identity_of(bundle)[0] == owner for bundle in cluster.holders.values())


def _stored(owner: str, cluster: Cluster) -> set[tuple[str, str]]:
    return {(kind, name) for each, kind, name in cluster.by_network() if each == owner}


def _entries(revision: Revision) -> dict[tuple[str, str], object]:
    """Returns each network's spec, by its kind and name."""
    return {
        (kind.label, label_value(entry.name)): entry.spec
        for kind in KINDS
        if kind.variable in revision.variables
        for entry in kind.entries(revision.variables[kind.variable], removing=False)
    }
