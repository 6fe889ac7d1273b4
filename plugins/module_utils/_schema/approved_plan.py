"""day2net_approved: the result of a run in check mode."""

from __future__ import annotations

from typing import Any

from .._base.documents import Json
from .schema import BadValueError

APPROVAL_FIX = "Give day2net_result, or the result file, of a run in check mode."

# A list has items of one form, and a mapping has at least these keys.
_BOUND: Json = {
    "plan": [{"kind": str, "name": str, "network": str, "nodes": [str], "digests": [str], "states": [str]}],
    "schedule": {
        "controls": {"batch": [(int, str)], "probe": bool, "hooks": dict, "pause": int, "on_failure": str},
        "batches": [{"stage": str, "nodes": [str], "steps": [{"step": str}]}],
    },
}


def approved_plan(value: Any) -> Json:
    """Return the result, less all that an approval does not bind."""
    if not isinstance(value, dict) or not isinstance(value.get("plan"), list):
        raise BadValueError("it is not the result of a run", APPROVAL_FIX)
    if value.get("failed"):
        raise BadValueError("it is the result of a run that failed", APPROVAL_FIX)
    if not _has_form(value, _BOUND):
        raise BadValueError("it has no schedule that this release can read", "Plan again with this release.")
    return {key: value[key] for key in _BOUND}


def _has_form(value: Any, form: Any) -> bool:
    if isinstance(form, dict):
        return isinstance(value, dict) and all(_has_form(value.get(key), own) for key, own in form.items())
    if isinstance(form, list):
        return isinstance(value, list) and all(_has_form(item, form[0]) for item in value)
    return isinstance(value, form)
