"""Works out an answer once for all the nodes whose links are alike."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from .._objects.anchors import Anchor, Hold

Answer = TypeVar("Answer")


class Alike(Generic[Answer]):
    """The answers to one question about anchors, for the nodes of one cluster."""

    def __init__(self) -> None:
        self._known: dict[Hashable, dict[Anchor, Answer]] = {}

    def shared(self, shape: Hashable, ask: Callable[[Anchor], Answer]) -> Callable[[Anchor], Answer]:
        """Return `ask`, which now shares its answers with the other nodes of this shape."""
        known = self._known.setdefault(shape, {})

        def answer(anchor: Anchor) -> Answer:
            if goes_by_address(anchor):
                return ask(anchor)
            if anchor not in known:
                known[anchor] = ask(anchor)
            return known[anchor]

        return answer


def goes_by_address(anchor: Anchor) -> bool:
    """Return whether the link is found by something that each node has of its own, and that no shape holds."""
    return anchor.selector is not None or anchor.hold == Hold.VTEP
