"""The module history_info, and the goals that rollback and heal take from the history."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._base.documents import Json
from .._base.findings import RunError, refusal
from .._base.masking import secrets_in
from .._base.progress import Progress
from .._base.result import Outcome, Result
from .._kube.client import BRIEF_PATIENCE, ApiError, Client, Transport
from .._kube.history import HistoryStore
from .._networks import history as rules
from .._networks.compiler import check_input
from .._networks.registry import NETWORKS, SINGLE_OBJECTS
from .._networks.request import Request
from .._objects.revisions import DAMAGED, Revision
from .goals import Goal, Healing, Rollback
from .settings import RunOptions, request_of

_NO_NETWORKS: Json = {name: [] for name, option in {**NETWORKS, **SINGLE_OBJECTS}.items() if option.many}


def goal_of(options: RunOptions, store: HistoryStore, progress: Progress) -> Goal:
    request, scope = options.request, options.scope
    if options.mode == "rollback":
        history = store.read()
        target = rules.numbered(history, options.revision) if options.revision else rules.rollback_target(history)
        progress.say(f"Going back to revision {target.number}")
        keeping = frozenset(map(tuple, target.networks))
        recorded, layout = request_from(target, request, progress), rules.layout_to_restore(target, history)
        request = replace(recorded, keeping=keeping, layout=layout, fallback_layout=recorded.layout)
        return Rollback(request, scope, target, history)
    if options.mode != "heal":
        return Goal(request, scope)
    is_by_record = not any(definition.given for definition in request.definitions)
    history = store.read() if is_by_record else readable_history(store)
    if is_by_record:
        source = rules.last_green(history)
        progress.say(f"Healing by revision {source.number}")
        request = request_from(source, request, progress)
    request = replace(request, layout=None, fallback_layout=request.layout)  # heal moves no network
    return Healing(replace(request, prune=False, forget=(), adopt=False), scope, history, is_by_record)


def readable_history(store: HistoryStore) -> list[Revision]:
    """Empty for a user who may not read the revisions."""
    try:
        return store.read()
    except ApiError as error:
        if error.is_forbidden:
            return []
        raise


def recorded_request(store: HistoryStore, given: Request, progress: Progress) -> Request | None:
    """Returns what the owner's last run set out for, if the record can be read."""
    latest = rules.latest_standing(readable_history(store))
    if latest is None or latest.outcome == DAMAGED:
        return None
    return replace(request_from(latest, given, progress), layout=None)


def request_from(revision: Revision, given: Request, progress: Progress) -> Request:
    """Every list is defined, so that each kind of network is read in full."""
    progress.secrets |= secrets_in(revision.variables)
    request = request_of(
        {**_NO_NETWORKS, **revision.variables, "owner": given.owner, "accept": given.accept, "partial": True}
    )
    if problems := [finding for finding in check_input(request) if finding.blocks(given.accept)]:
        raise RunError(*(replace(each, message=f"Revision {revision.number}: {each.message}") for each in problems))
    return request


def list_revisions(params: Json, connect: Callable[[], Transport], progress: Progress) -> Json:
    try:
        client = Client(connect(), progress, BRIEF_PATIENCE)
        history = HistoryStore(client, params["namespace"], params["owner"]).read()
    except RunError as error:
        return refusal(error.findings)
    # It only warns here, so that the others can still be looked up.
    findings = [replace(rules.damage_of(each), predates_run=True) for each in history if each.outcome == DAMAGED]
    return {
        **Result(Outcome.PLANNED, findings).as_dict(),
        "msg": "\n".join(map(_row, history)) or "No revision is recorded",
        "revisions": list(map(_entry, history)),
    }


def _entry(revision: Revision) -> Json:
    shown = {key: getattr(revision, key) for key in ("number", "time", "user", "outcome", "summary")}
    return {**shown, "restores": revision.restores or None}


def _row(revision: Revision) -> str:
    headline = revision.summary.partition("\n")[0]
    restores = f"Back to {revision.restores}. " if revision.restores else ""
    return f"{revision.number:>4}  {revision.time:20}  {revision.outcome:8}  {revision.user}  {restores}{headline}"
