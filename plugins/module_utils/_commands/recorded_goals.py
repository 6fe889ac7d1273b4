"""The goals and requests that rollback, heal and verify take from the record."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from .._base.documents import Json
from .._base.findings import RunError
from .._base.masking import secrets_in
from .._base.progress import Progress
from .._networks.compiler import check_input
from .._networks.record import Record
from .._networks.registry import NETWORKS, SINGLE_OBJECTS
from .._networks.removal import only_named
from .._networks.request import Request
from .._networks.underlays import OnUnderlay
from .._objects.revisions import Name
from .goals import Goal, Healing, Rollback
from .settings import RunOptions, request_of

_NO_NETWORKS: Json = {name: [] for name, option in {**NETWORKS, **SINGLE_OBJECTS}.items() if option.many}


def goal_of(options: RunOptions, record: Record, progress: Progress) -> Goal:
    for revision in record.revisions:
        progress.secrets |= secrets_in(revision.variables)
    if options.mode == "rollback":
        return _rollback(options, record, progress)
    if options.mode == "heal":
        return _healing(options, record, progress)
    request = options.request
    if record.latest and (request.remove or request.prune):
        request = replace(request, recorded=record.latest.networks)
    return Goal(request, options.scope)


def _rollback(options: RunOptions, record: Record, progress: Progress) -> Goal:
    restoration = record.restoration(options.revision)
    progress.say(f"Rolling back to revision {restoration.target}")
    recorded = request_from(restoration.variables, options.request, restoration.target)
    restored = restoration.networks - restoration.undescribed
    request = replace(
        _only(recorded, {*restored, *_on_underlays(recorded, restored)}),
        dropping=restoration.removed,
        layout=restoration.layout,
        fallback_layout=recorded.fallback_layout,
        earlier_addresses=restoration.addresses,
    )
    return Rollback(request, options.scope, restoration)


def _on_underlays(request: Request, names: Collection[Name]) -> Iterator[Name]:
    """Yield the networks on the underlays among `names`. Their advertisements and pools must follow its peers."""
    labels = {label for label, _name in names}
    for definition in request.definitions:
        kind = definition.kind
        if isinstance(kind, OnUnderlay) and kind.underlay.label in labels:
            yield from ((kind.label, entry.name) for entry in definition.entries)


def _healing(options: RunOptions, record: Record, progress: Progress) -> Goal:
    if record.refusal:  # without the record, a removal that is under way looks like a missing policy
        raise RunError(record.refusal)
    given = options.request
    if any(definition.given for definition in given.definitions):
        # heal moves no network to another layout.
        request = replace(given, layout=None, fallback_layout=given.layout, prune=False, forget=(), adopt=False)
    else:
        progress.say(f"Healing from revision {record.wanted().number}")
        request = replace(
            request_from(record.established(), given, record.wanted().number), dropping=record.being_removed
        )
    under_way = None
    if record.is_usable and (unestablished := record.unestablished()):
        under_way = _only(wanted_request(record, given), unestablished)
    return Healing(request, options.scope, record, under_way)


def wanted_request(record: Record, given: Request) -> Request:
    """Return what is wanted now, the removals that are under way included."""
    wanted = record.wanted()
    return replace(request_from(wanted.variables, given, wanted.number), dropping=record.being_removed)


def request_from(variables: Json, given: Request, revision_number: int) -> Request:
    """Return the request for a revision's variables.

    Every list is defined, so that each kind of network is read in full. No network changes its layout.
    """
    request = request_of({**_NO_NETWORKS, **variables, "owner": given.owner, "accept": given.accept, "partial": True})
    problems = [finding for finding in check_input(request) if finding.blocks(given.accept)]
    if problems:
        raise RunError(*(replace(own, message=f"Revision {revision_number}: {own.message}") for own in problems))
    return replace(request, layout=None, fallback_layout=request.layout)


def _only(request: Request, names: Collection[Name]) -> Request:
    spelt = [f"{kind}/{name}" for kind, name in names]
    definitions = tuple(only_named(definition, spelt) for definition in request.definitions)
    return replace(request, definitions=definitions, dropping=frozenset())
