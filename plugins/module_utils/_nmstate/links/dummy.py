"""A dummy interface, which only holds addresses."""

from __future__ import annotations

from ..._base.documents import Json
from .base import LinkType


class Dummy(LinkType):
    name = "dummy"
    is_made_by_type = True
    is_local = True


DUMMY = Dummy()


def dummy_entry(name: str) -> Json:
    return {"name": name, "type": DUMMY.name, "state": "up"}


def is_dummy(entry: Json) -> bool:
    return entry.get("type") == DUMMY.name
