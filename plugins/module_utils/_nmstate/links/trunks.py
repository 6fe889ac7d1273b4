"""Sets of VLANs, as a bridge's port states them and as people write them."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable
from typing import Any

from ..._base.documents import Json, dicts_at, dig, number

DEFAULT_VLAN = 1  # carries untagged frames, and is omitted from a reported trunk
LAST_VLAN = 4094
EVERY_VLAN = f"{DEFAULT_VLAN + 1}-{LAST_VLAN}"


def tagged_ids(vlan: Any) -> frozenset[int]:
    """Return the tagged VLAN ids in a port's key `vlan`."""
    return frozenset(vlan_id for tag in dicts_at(vlan, "trunk-tags") for vlan_id in _ids(tag))


def _ids(tag: Json) -> range:
    first = number(tag.get("id")) or number(dig(tag, "id-range", "min")) or DEFAULT_VLAN
    last = number(dig(tag, "id-range", "max")) or first
    return range(first, min(last, LAST_VLAN) + 1)


def ranges(ids: Collection[int]) -> list[int | str]:
    """Return the ids as the variables write them: 100, "200-210"."""
    return [first if first == last else f"{first}-{last}" for first, last in _runs(ids)]


def ids_in(given: Iterable[str]) -> set[int]:
    ends = (text.split("-") for text in given)
    return {vlan_id for pair in ends for vlan_id in range(int(pair[0]), int(pair[-1]) + 1)}


def trunk(ids: Collection[int]) -> Json:
    """Return a trunk for the ids. nmstate refuses overlapping ranges, so they are written as consecutive runs."""
    tags = [{"id": first} if first == last else {"id-range": {"min": first, "max": last}} for first, last in _runs(ids)]
    return {"mode": "trunk", "trunk-tags": tags}


def _runs(ids: Collection[int]) -> list[tuple[int, int]]:
    grouped = itertools.groupby(enumerate(sorted(ids)), key=lambda pair: pair[1] - pair[0])
    runs = ([vlan for _place, vlan in group] for _offset, group in grouped)
    return [(run[0], run[-1]) for run in runs]
