"""The variables as the compiler takes them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from .._objects.bundles import PER_NETWORK
from .._objects.resources import ApiKind
from .base import Definition, NetworkKind


@dataclass(frozen=True)
class Request:
    definitions: tuple[Definition[Any], ...]  # in the registry's order; none for a variable that is not defined
    owner: str
    accept: Collection[str]
    prune: bool
    partial: bool  # the lists are not complete, so no stored network is an orphan
    adopt: bool = False
    layout: str | None = PER_NETWORK  # with none, each network keeps its own
    keeping: frozenset[tuple[str, ...]] | None = None  # by kind and name. If given, the owner's other networks go.

    def kinds_to_build(self) -> list[NetworkKind[Any]]:
        return [definition.kind for definition in self.definitions if definition.specs()]

    def apis_to_read(self) -> set[ApiKind]:
        return {api for definition in self.definitions for api in definition.kind.apis_to_read(definition)}

    def match_expressions(self) -> set[str]:
        expressions: set[str] = set()
        for definition in self.definitions:
            expressions.update(*map(definition.kind.match_expressions, definition.specs()))
        return expressions
