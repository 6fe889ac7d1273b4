"""Picks a node's NICs by a JMESPath expression."""

from __future__ import annotations

import re
from typing import Any

from .._base.documents import dicts_at
from .links.ethernet import is_nic

_OVER_THE_LIST = re.compile(r"(interfaces)?\[")


def matching_nics(expression: str, document: Any) -> list[str]:
    """Return the matching NICs.

    The expression is a test on one interface, or a filter over the list such as `[?driver == 'ice']`.
    """
    import jmespath

    nics = [entry for entry in dicts_at(document, "interfaces") if is_nic(entry)]

    def search(subject: Any) -> Any:
        try:
            return jmespath.search(expression, subject)
        except jmespath.exceptions.JMESPathError:
            return None  # a function met a key that this interface lacks

    if start := _OVER_THE_LIST.match(expression):
        found = search({"interfaces": nics} if start[1] else nics)
        chosen = found if isinstance(found, list) else [found]
        return [str(nic["name"]) for nic in nics if nic in chosen or nic["name"] in chosen]
    return [str(nic["name"]) for nic in nics if search(nic)]
