"""day2net_approved: the result of a run in check mode."""

from __future__ import annotations

import json
from typing import Any

from .._base.documents import Json, has_form
from .schema import BadValueError

APPROVAL_FIX = "Give day2net_result, or the result file, of a run in check mode."
_AS_TEXT = "approval"

_BOUND: Json = {
    "plan": [{"kind": str, "name": str, "network": str, "nodes": [str], "digests": [str], "states": [str]}],
    "schedule": {
        "controls": {"batch": [(int, str)], "probe": bool, "hooks": dict, "pause": int, "on_failure": str},
        "batches": [{"stage": str, "nodes": [str], "steps": [{"step": str}]}],
    },
}


def with_approval_text(result: Json) -> Json:
    """Return the result with a copy of all that an approval binds, as one text.

    AWX tags each string of an artifact as !unsafe. From ansible-core 2.19 that tag guesses the type again, so a node
    named 100 would come back as a number. One JSON text comes back as it was.
    """
    if result["failed"] or "schedule" not in result:
        return result
    return {**result, _AS_TEXT: json.dumps(_bound_part(result), separators=(",", ":"))}


def approved_plan(value: Any) -> Json:
    """Return the result, less all that an approval does not bind."""
    if not isinstance(value, dict) or not isinstance(value.get("plan"), list):
        raise BadValueError("this is not the result of a run", APPROVAL_FIX)
    if value.get("failed"):
        raise BadValueError("this is the result of a run that failed", APPROVAL_FIX)
    if _AS_TEXT in value:
        value = _from_text(value[_AS_TEXT])
    if not has_form(value, _BOUND):
        raise BadValueError("the result has no schedule that this release can read", "Plan again with this release.")
    return _bound_part(value)


def _bound_part(result: Json) -> Json:
    return {key: result[key] for key in _BOUND}


def _from_text(text: Any) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        raise BadValueError(f"its key {_AS_TEXT} is not JSON text", APPROVAL_FIX) from None
