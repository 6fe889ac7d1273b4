"""A role's result: what its tasks returned, as one."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from ..module_utils._base.catalogue.code import ERROR
from ..module_utils._base.documents import Json
from ..module_utils._base.result import Outcome, Result
from ..module_utils._schema.approved_plan import with_approval_text
from ._bulk import unpacked
from ._files import is_fleet
from ._variables import plain

_PASSED_ON = ("summary", "handler_load", "revision", "reason", "revisions", "cluster_id", "tainted_nodes")


def registered_results(task_vars: Mapping[str, Any], names: Iterable[str]) -> list[Json]:
    return [unpacked(plain(task_vars.get(name, {}))) for name in names]


def job_stats(outcome: Json, task_vars: Json) -> Json:
    """Return the outcome as set_stats would.

    Later jobs of a workflow get these as extra variables, so the name day2net_result would hide that fact.
    """
    data = {"day2net_results": {task_vars["inventory_hostname"]: with_approval_text(outcome)}}
    return {"data": data, "per_host": False, "aggregate": is_fleet(task_vars)}


def combine(runs: list[Json]) -> Json:
    """Any task may have changed something, and the last one that ran has the last word on the state."""
    ran = _that_ran(runs)
    last = ran[-1] if ran else {}
    failures = list(filter(has_failed, ran))
    # Each task has judged its own findings, so only its verdict is passed on.
    outcome = Outcome.ABORTED if failures or not ran else Outcome.PLANNED
    result = Result(outcome, has_work_left=not last.get("ready"))
    return {
        "ready": result.ready,
        "failed": result.failed,
        "msg": str(next(iter(failures), last).get("msg", "Nothing ran")),
        "findings": _distinct_findings(ran),
        "networks": _last_networks(ran),
        **_changes(ran),
        **_schedule(ran),
        **{key: run[key] for run in ran for key in _PASSED_ON if key in run},
    }


def last_health(runs: list[Json]) -> Json | None:
    """An earlier task's is no stand-in: if the last one could not read the cluster, nothing is known to be ready."""
    ran = _that_ran(runs)
    return ran[-1].get("health") if ran else None


def _that_ran(runs: list[Json]) -> list[Json]:
    return [run for run in runs if run and not run.get("skipped")]


def _last_networks(runs: list[Json]) -> list[Json]:
    """Return the last reported networks. After a removal by name, the confirmation has no network left to report on."""
    return next((list(run["networks"]) for run in reversed(runs) if run.get("networks")), [])


def errors_of(run: Json) -> list[Json]:
    return [finding for finding in run["findings"] if finding["severity"] == ERROR]


def has_failed(run: Json) -> bool:
    """Return whether the task failed. A module that crashed, or lacks a library, returns no findings at all."""
    return "findings" not in run or bool(errors_of(run))


def _distinct_findings(runs: list[Json]) -> list[Json]:
    """Errors first."""
    distinct = {json.dumps(finding, sort_keys=True): finding for run in runs for finding in run.get("findings", [])}
    return sorted(distinct.values(), key=lambda finding: finding["severity"] != ERROR)


def _changes(runs: list[Json]) -> Json:
    return {
        "changed": any(run.get("changed") for run in runs),
        "plan": [entry for run in runs for entry in run.get("plan", [])],
        "previous_state": {node: spec for run in runs for node, spec in run.get("previous_state", {}).items()},
    }


def _schedule(runs: list[Json]) -> Json:
    """Combine the tasks' schedules. The tasks of one role have the same controls."""
    schedules = [run["schedule"] for run in runs if "schedule" in run]
    if not schedules:
        return {}
    batches = [batch for schedule in schedules for batch in schedule["batches"]]
    return {"schedule": {**schedules[0], "batches": batches}}
