"""The variables call every NIC an ethernet, and nmstate wants its true type."""

from __future__ import annotations

from collections.abc import Sequence

from .._base.documents import Json, dicts_at
from .links.registry import type_named
from .state import NetState


def fit_nics(document: Json, nodes: Sequence[NetState | None]) -> None:
    """Goes by the first node that has the NIC. Preflight refuses the policy for one that differs."""
    for entry in dicts_at(document, "interfaces"):
        if not type_named(str(entry.get("type"))).is_nic:
            continue
        nics = (node.interfaces.get(str(entry.get("name"))) for node in nodes if node)
        nic = next(filter(None, nics), None)
        if nic and nic.type != entry["type"]:
            link_type = type_named(nic.type)
            stated = {key: entry[key] for key in entry.keys() & {link_type.section}}
            entry.update({**link_type.nic_keys(nic), **stated})
