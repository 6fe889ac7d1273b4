"""Which heals may read only their own nodes and a few others."""

from __future__ import annotations

from collections.abc import Mapping

from .._kube.focus import Focus, words_in
from .._networks.record import Record
from .settings import RunOptions


def focus_of(options: RunOptions, record: Record) -> Focus | None:
    """Return the nodes that a heal is limited to by name. Probes and drains reach other nodes, and so need them all."""
    limit, skip = options.scope.limit, options.scope.skip
    if (
        options.mode != "heal"
        or limit is None
        or isinstance(limit, Mapping)
        or options.probe
        or options.controls.drains
    ):
        return None
    variables = [revision.variables for revision in record.revisions]
    variables += [definition.given for definition in options.request.definitions]
    named = () if skip is None or isinstance(skip, Mapping) else skip
    return Focus(
        frozenset((*limit, *named)),
        frozenset(words_in([variables, options.request.nics, skip, options.controls.batch_by])),
    )
