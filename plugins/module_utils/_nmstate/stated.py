"""The general rule for drift: each stated key has the value that the node reports for it.

A false drift would apply a policy again on every run. So what is not reported, or not in a form that can be compared,
is only called not verified.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base.addresses import canonical_ip
from .._base.documents import Json, dig, truth
from .._base.masking import SECRET_KEYS
from .link import Difference

NOT_VERIFIED = "setting-not-verified"

_ITEM_KEYS = ("name", "id")


def not_verified(what: str) -> Difference:
    return Difference(what, NOT_VERIFIED)


def says_something(value: Any) -> bool:
    """Return whether the value states anything.

    An empty value resets a setting, and a node omits a setting that is not set.
    """
    if isinstance(value, dict):
        return any(map(says_something, value.values()))
    return value not in (None, "", [])


def stated_differences(owner: str, asked: Json, reported: Any, path: str = "") -> Iterator[Difference]:
    for key, value in asked.items():
        if says_something(value):
            # A node shows a mask in the place of a secret.
            has = None if key in SECRET_KEYS else dig(reported, key)
            yield from _value_differences(owner, f"{path}{key}", value, has)


def _value_differences(owner: str, path: str, asked: Any, reported: Any) -> Iterator[Difference]:
    if isinstance(asked, dict) and isinstance(reported, dict):
        yield from stated_differences(owner, asked, reported, f"{path}.")
    elif isinstance(asked, list) and isinstance(reported, list):
        yield from _list_differences(owner, path, asked, reported)
    elif not _are_comparable(asked, reported):
        yield not_verified(f"{path} of {owner}")
    elif not _are_equal(asked, reported):
        yield Difference(f"{owner} has {path} {_shown(reported)}, not {_shown(asked)}")


def _list_differences(owner: str, path: str, asked: list[Any], reported: list[Any]) -> Iterator[Difference]:
    """Order is the node's own. It also lists items of which the policy says nothing, such as every function."""
    if any(isinstance(item, dict) for item in asked):
        for item in asked:
            yield from _item_differences(owner, path, item, reported)
    elif set(map(_canonical, asked)) != set(map(_canonical, reported)):
        yield Difference(f"{owner} has {path} {_shown(reported)}, not {_shown(asked)}")


def _item_differences(owner: str, path: str, item: Any, reported: list[Any]) -> Iterator[Difference]:
    key = next((key for key in _ITEM_KEYS if dig(item, key) is not None), None)
    if key is None:
        if all(any(_value_differences(owner, path, item, other)) for other in reported):
            yield not_verified(f"{path} of {owner}")
    else:
        yield from _named_item_differences(owner, f"{path}[{item[key]}]", item, _find(reported, key, item[key]))


def _find(items: list[Any], key: str, value: Any) -> Any:
    return next((other for other in items if _canonical(dig(other, key)) == _canonical(value)), None)


def _named_item_differences(owner: str, path: str, item: Json, found: Any) -> Iterator[Difference]:
    if item.get("state") == "absent":
        if found:
            yield Difference(f"{owner} still has {path}")
    elif found:
        yield from stated_differences(owner, item, found, f"{path}.")
    else:
        yield Difference(f"{owner} lacks {path}")


def _are_comparable(asked: Any, reported: Any) -> bool:
    if reported is None or isinstance(asked, (dict, list)) or isinstance(reported, (dict, list)):
        return False
    # nmstate takes the kernel's number for many a word, and reports the word.
    return isinstance(reported, bool) or isinstance(_canonical(asked), int) == isinstance(_canonical(reported), int)


def _are_equal(asked: Any, reported: Any) -> bool:
    if isinstance(asked, bool) or isinstance(reported, bool):
        return truth(asked) == truth(reported)
    return _canonical(asked) == _canonical(reported)


def _canonical(value: Any) -> int | str:
    text = str(value).lower()
    try:
        return int(text, 16 if text.startswith("0x") else 10)
    except ValueError:
        return canonical_ip(text)


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)
