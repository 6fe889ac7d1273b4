"""Which nodes a run leaves out."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Union

from .resources import has_labels

Selection = Union[Collection[str], Mapping[str, str]]  # node names, or labels


def is_selected(selection: Selection, name: str, labels: Mapping[str, str]) -> bool:
    return has_labels(labels, selection) if isinstance(selection, Mapping) else name in selection


@dataclass(frozen=True)
class Scope:
    limit: Selection | None = None
    skip: Selection | None = None
    aside: frozenset[str] = frozenset()  # the nodes that the run itself skips

    @property
    def is_whole(self) -> bool:
        return self.limit is None and not self.skip and not self.aside

    def skips(self, name: str, labels: Mapping[str, str]) -> bool:
        if self.limit is not None and not is_selected(self.limit, name, labels):
            return True
        return name in self.aside or bool(self.skip and is_selected(self.skip, name, labels))

    def without(self, names: Collection[str]) -> Scope:
        return replace(self, aside=self.aside.union(names))
