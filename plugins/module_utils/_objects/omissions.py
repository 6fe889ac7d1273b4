"""The parts that a stored policy omits from its spec to protect a floating address.

The parts are kept in an annotation and restored at each read, so the plan and its checks see the whole policy.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace

from .._base.documents import Json, unknown_keys
from .._base.names import digest
from .._nmstate.floating import Part, with_parts, without_parts
from .records import UNREADABLE, read_record, record_text
from .resources import OMITTED_ANNOTATION, Resource, desired_of


def as_sent(policy: Resource, omitted: Sequence[Part]) -> Resource:
    """Return the policy as the API server and the handlers are to have it."""
    if not omitted:
        return policy
    spec = {**policy.spec, "desiredState": without_parts(desired_of(policy), omitted)}
    record = record_text("parts", [{**part._asdict(), "beside": _digest(spec)} for part in omitted])
    return replace(policy, spec=spec, annotations={**policy.annotations, OMITTED_ANNOTATION: record})


def as_declared(stored: Resource) -> Resource:
    """Return the whole policy. With a damaged record it differs from the wanted one, and so is written again."""
    if OMITTED_ANNOTATION not in stored.annotations:
        return stored
    annotations = unknown_keys(stored.annotations, (OMITTED_ANNOTATION,))
    try:
        entries = read_record(stored.annotations[OMITTED_ANNOTATION], "parts")
        # An annotation that has outlived its spec, as after an edit by hand, says nothing about the new one.
        entries = [entry for entry in entries if entry["beside"] == _digest(stored.spec)]
        omitted = tuple(Part(tuple(entry["path"]), entry["position"], entry["value"]) for entry in entries)
        spec = {**stored.spec, "desiredState": with_parts(desired_of(stored), omitted)}
    except (*UNREADABLE, AttributeError, IndexError):
        return replace(stored, annotations=annotations)
    return replace(stored, spec=spec, annotations=annotations, omitted=omitted)


def _digest(spec: Json) -> str:
    return digest(json.dumps(spec.get("desiredState"), sort_keys=True))
