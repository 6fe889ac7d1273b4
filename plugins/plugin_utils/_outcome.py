"""A role's result: what its tasks returned, as one."""

from __future__ import annotations

import json

from ..module_utils._base.codes import ERROR
from ..module_utils._base.documents import Json


def combine(runs: list[Json]) -> Json:
    """Any task may have changed something, and the last one that ran has the last word on the state."""
    ran = [run for run in runs if run and not run.get("skipped")]
    last = ran[-1] if ran else {}
    findings = list(
        {json.dumps(each, sort_keys=True): each for run in ran for each in run.get("findings", [])}.values()
    )
    # A module that crashed, or lacks a library, returns no findings at all.
    broken = [run for run in ran if "findings" not in run or any(each["severity"] == ERROR for each in run["findings"])]
    return {
        "changed": any(run.get("changed") for run in ran),
        "ready": bool(last.get("ready")) and not broken,
        "failed": bool(broken) or not ran,
        "msg": str((broken[0] if broken else last).get("msg", "Nothing ran")),
        "findings": sorted(findings, key=lambda each: each["severity"] != ERROR),
        "networks": last.get("networks", []),
        "plan": [entry for run in ran for entry in run.get("plan", [])],
        "previous_state": {node: spec for run in ran for node, spec in run.get("previous_state", {}).items()},
    }
