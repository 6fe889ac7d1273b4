"""A cluster's objects as variables. Whatever the variables cannot say is listed."""

from __future__ import annotations

from ..._base.documents import Json, without_empty
from ..._base.findings import Finding
from ..._layouts.bundles import PER_NODE
from ..._layouts.choice import is_all_bundled
from ..._objects.cluster import Cluster
from ..registry import KINDS, NETWORKS
from .source import Export


def export_variables(cluster: Cluster, owner: str) -> tuple[Json, list[Finding]]:
    export = Export(cluster, owner, [kind.label for kind in KINDS if kind.handling.is_given])
    variables: Json = dict.fromkeys(NETWORKS)
    for kind in sorted(KINDS, key=lambda kind: kind.exports_the_rest):
        if values := kind.export(export):
            variables[kind.variable] = values
    if is_all_bundled(owner, cluster):
        variables["layout"] = PER_NODE
    export.note_the_rest()
    return without_empty(variables), export.findings
