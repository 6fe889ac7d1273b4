"""Reading a document once, however many checks ask for it, and holding a value once."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any, AnyStr, Generic, TypeVar

Reading = TypeVar("Reading")

# The limit counts the documents as text. With its parsed form, a document takes about fifteen times that.
MOST_CHARACTERS = 1_000_000


@lru_cache(maxsize=4096)
def interned(text: AnyStr) -> AnyStr:
    """Like sys.intern, which takes no bytes, and which ansible-core wraps in a slow function."""
    return text


class Memo(Generic[Reading]):
    """Callers share a reading, so none may edit it. A document that was edited is read again."""

    def __init__(self, read: Callable[[Any], Reading]) -> None:
        self._read = read
        # A reference to each document is kept, so that no other document can get its id.
        self._known: dict[tuple[int, str], tuple[Any, Reading]] = {}
        self._characters = 0

    def __call__(self, document: Any) -> Reading:
        text = repr(document)
        key = (id(document), text)
        if key not in self._known:
            self._make_room(len(text))
            self._known[key] = (document, self._read(document))
        return self._known[key][1]

    def _make_room(self, characters: int) -> None:
        if self._characters + characters > MOST_CHARACTERS:
            self._known.clear()
            self._characters = 0
        self._characters += characters
