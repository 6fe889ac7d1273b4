"""day2net_batch, which reads as Ansible's serial does."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence

Sizes = Sequence["int | str"]


def counts(sizes: Sizes, total: int) -> Iterator[int]:
    """Yield each batch's size, without end. The last repeats, a percentage gives at least 1, and 0 means all."""
    for size in itertools.chain(sizes, itertools.repeat(sizes[-1] if sizes else 0)):
        if isinstance(size, str):
            yield max(1, int(float(size[:-1]) * total / 100))
        else:
            yield min(size, total) or total


def split(items: Sequence[str], sizes: Sizes, group_of: Callable[[str], object] = lambda item: None) -> list[list[str]]:
    """Cut the items into batches of these sizes. A batch ends early where the group changes."""
    batches: list[list[str]] = []
    rest = list(items)
    for count in counts(sizes, len(items)):
        if not rest:
            break
        _group, alike = next(itertools.groupby(rest[:count], group_of))
        batches.append(list(alike))
        rest = rest[len(batches[-1]) :]
    return batches


def is_bolder(sizes: Sizes, approved: Sizes, total: int) -> bool:
    """Return whether any batch of `total` nodes would be larger than the approved batch in its place."""
    batches = len(split([""] * total, sizes))
    pairs = zip(counts(sizes, total), counts(approved, total))
    return any(size > allowed for size, allowed in itertools.islice(pairs, batches))
