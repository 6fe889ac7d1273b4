"""The module history_info: an owner's revisions as an audit log."""

from __future__ import annotations

import difflib
from collections.abc import Callable
from dataclasses import replace

from .._base.documents import Json
from .._base.findings import RunError, refusal
from .._base.progress import Progress
from .._base.result import Outcome, Result
from .._kube.client import BRIEF_PATIENCE, Client, Transport
from .._kube.history import HistoryStore
from .._networks.record import Record, damage_of
from .._networks.wanted import as_typed
from .._objects.revisions import DAMAGED, REVERTED, RUNNING, Revision

_CHANGES_SHOWN = 8


def list_revisions(params: Json, connect: Callable[[], Transport], progress: Progress) -> Json:
    try:
        client = Client(connect(), progress, BRIEF_PATIENCE)
        record = HistoryStore(client, params["namespace"], params["owner"]).read()
        if record.refusal:
            raise RunError(record.refusal)
        chosen = record.numbered(params["revision"]) if params["revision"] else None
    except RunError as error:
        return refusal(error.findings)
    # A damaged revision only warns here, so that the other revisions can still be listed.
    unreadable = [revision for revision in record.revisions if revision.outcome == DAMAGED]
    findings = [replace(damage_of(revision), predates_run=True) for revision in unreadable]
    if chosen:
        diff = _diff(chosen, record)
        lines, entries = [*_lines(chosen, most=None), "", diff], [{**_entry(chosen), "diff": diff}]
    else:
        lines = [line for revision in record.revisions for line in _lines(revision, _CHANGES_SHOWN)]
        entries = list(map(_entry, record.revisions))
    message = "\n".join(lines).rstrip() or "No revision is recorded"
    return {**Result(Outcome.PLANNED, findings).as_dict(), "msg": message, "revisions": entries}


def _entry(revision: Revision) -> Json:
    plain = ("number", "time", "user", "reason", "outcome", "summary", "nodes_ready", "nodes_total")
    return {
        **{key: getattr(revision, key) for key in plain},
        "restores": revision.restores or None,
        "networks": _names(revision),
        "changes": list(revision.changes),
    }


def _names(revision: Revision) -> list[str]:
    return sorted(name for _kind, name in revision.changed)


def _lines(revision: Revision, most: int | None) -> list[str]:
    head = [f"{revision.number:>3}", revision.time, revision.user, _ending(revision)]
    lines = ["  ".join(filter(None, head))]
    if revision.reason:
        lines.append(f"Reason: {' '.join(revision.reason.split())}")
    if revision.restores:
        lines.append(f"Rollback to revision {revision.restores}")
    lines += revision.changes[:most]
    if most and len(revision.changes) > most:
        lines.append(f"{len(revision.changes) - most} more changes; give day2net_revision={revision.number} for all")
    return [lines[0], *(f"     {line}" for line in lines[1:])]


def _ending(revision: Revision) -> str:
    if not revision.nodes_total or revision.outcome in (RUNNING, REVERTED):
        return revision.outcome
    return f"{revision.outcome}, done on {revision.nodes_ready} of {revision.nodes_total} nodes"


def _diff(revision: Revision, record: Record) -> str:
    """Return the variables against those of the revision before, or whole if that one is not kept."""
    earlier = next((own for own in record.before(revision) if own.outcome != DAMAGED), Revision(0))
    headers = [f"revision {own.number}" if own.number else "nothing" for own in (earlier, revision)]
    return "\n".join(difflib.unified_diff(_as_yaml(earlier), _as_yaml(revision), headers[0], headers[1], lineterm=""))


def _as_yaml(revision: Revision) -> list[str]:
    import yaml

    variables = {f"day2net_{name}": value for name, value in as_typed(revision.variables).items()}
    return str(yaml.safe_dump(variables)).splitlines() if variables else []
