"""The requests to the API server. The plan is about policies; a request is about the object that stores them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from .._objects.resources import NODE, ApiKind, Resource
from .registry import layout_of
from .uplink_labels import SET


@dataclass(frozen=True)
class ApiRequest:
    verb: str
    model: Resource  # the object, or any policy that it stores
    parts: tuple[Resource, ...] = ()  # the policies that it stores afterwards

    @property
    def kind(self) -> ApiKind:
        return self.model.kind

    @property
    def name(self) -> str:
        return self.model.object_key

    @cached_property
    def body(self) -> Resource:
        """Made on demand, because a large bundle takes time to pack."""
        return layout_of(self.model).stored_form(self.parts, self.model)


def label_request(node: str, labels: Iterable[str], is_set: bool) -> ApiRequest:
    """Return the request that sets or removes a node's labels. An empty value removes the label."""
    return ApiRequest("update", Resource(NODE, node, labels=dict.fromkeys(labels, SET if is_set else "")))


@dataclass(frozen=True)
class PolicyEdit:
    """The effect of one write on the policies of one stored object."""

    model: Resource
    written: tuple[Resource, ...] = ()
    inactive: frozenset[str] = frozenset()  # by name: they stay in the object's record, and leave its spec
    dropped: frozenset[str] = frozenset()  # by name: they leave the record too

    def applied_to(self, stored: Mapping[str, Resource]) -> dict[str, Resource]:
        parts = {name: part for name, part in stored.items() if name not in self.dropped}
        for name in self.inactive & parts.keys():
            parts[name] = replace(parts[name], is_inactive=True)
        for part in self.written:
            is_marked = part.is_inactive or part.is_edited  # a removal starts as a copy of the stored policy
            parts[part.name] = replace(part, is_inactive=False, is_edited=False) if is_marked else part
        return parts
