"""Repeats the reading that confirms a change, for as long as waiting can help."""

from __future__ import annotations

import time
from collections.abc import Callable

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import Finding, merge, summarise_errors
from ._outcome import errors_of, has_failed

_SECONDS_BETWEEN_READINGS = 5


def confirm(
    read: Callable[[], Json], retries: int, show: Callable[[str], None], sleep: Callable[[float], None] = time.sleep
) -> Json:
    """Return the first reading that is ready or has a hard error, or else the last one as a failure."""
    reading = read()
    for retry in range(1, retries + 1):
        if reading.get("ready") or _has_hard_error(reading):
            break
        show(f"The change is not confirmed yet; reading again ({retry} of {retries})")
        sleep(_SECONDS_BETWEEN_READINGS)
        reading = read()
    if reading.get("ready") or has_failed(reading):
        return reading
    unconfirmed = merge([Finding("run-not-finished", "The change was made, but a fresh reading did not confirm it")])
    return {**reading, "msg": summarise_errors(unconfirmed), "findings": [*unconfirmed, *reading["findings"]]}


def _has_hard_error(reading: Json) -> bool:
    """Return whether only a person or another write can clear an error of this reading."""
    if "findings" not in reading:
        return True  # the module crashed
    codes = {error["code"] for error in errors_of(reading)}
    if codes <= {"api-unreachable"}:
        return False
    unready = [network for network in reading.get("networks", []) if not network["ready"]]
    if not unready:
        return True  # the error is not about a status that an operator is yet to report
    node_states = {node["state"] for network in unready for node in network["nodes"].values()}
    return "failed" in node_states or "object-differs" in codes
