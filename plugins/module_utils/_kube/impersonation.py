"""The headers by which a request acts as another user."""

from __future__ import annotations

from typing import Any
from urllib.parse import quote

from .._base.documents import Json


def impersonation_headers(options: Json, user: Json) -> list[tuple[str, str]]:
    """As with kubectl's --as and --as-group, each option replaces its own key of the kubeconfig's user.

    Raises ValueError for what cannot be sent: without it, the run would have the rights of the credential itself.
    """
    name, uid = options.get("impersonate_user") or user.get("as"), user.get("as-uid")
    values = {
        "User": [] if name in (None, "") else [name],
        "Uid": [] if uid in (None, "") else [uid],
        "Group": options.get("impersonate_groups") or user.get("as-groups") or [],
    }
    extra = user.get("as-user-extra") or {}
    if not isinstance(extra, dict):
        raise ValueError("the kubeconfig's as-user-extra is not a mapping")
    for key, items in extra.items():
        values[f"Extra-{quote(str(key), safe='')}"] = items or []
    if not all(map(_is_list_of_lines, values.values())):
        raise ValueError(
            "the user and uid to impersonate must each be a line of text, and groups and extras lists of such"
        )
    return [(f"Impersonate-{suffix}", item) for suffix, items in values.items() for item in items]


def _is_list_of_lines(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) and item.isprintable() for item in items)
