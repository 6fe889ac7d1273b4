"""Reading JSON documents of any shape."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from typing import Any

Json = dict[str, Any]


def dig(value: Any, *keys: str) -> Any:
    """Return the value under `keys`, or None wherever the path breaks off."""
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def dicts_at(value: Any, *keys: str) -> list[Json]:
    """Return the mappings in the list under `keys`.

    Schemaless fields can contain anything, so other items are ignored.
    """
    found = dig(value, *keys)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def number(value: Any) -> int | None:
    """Return the value as an integer, or None. nmstate accepts numbers as text too."""
    if isinstance(value, int):
        return value
    return int(value) if isinstance(value, str) and value.isdecimal() else None


def truth(value: Any) -> bool:
    return str(value).lower() in ("true", "yes", "y", "on", "1")


def frozen(value: Any) -> Hashable:
    """To look a value up in a set. Equal for values that are equal."""
    if isinstance(value, dict):
        return frozenset((key, frozen(item)) for key, item in value.items())
    return tuple(map(frozen, value)) if isinstance(value, (list, tuple)) else value


def without_empty(values: Json) -> Json:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}


def unknown_keys(entry: Mapping[str, Any], known: Collection[str]) -> Json:
    return {key: value for key, value in entry.items() if key not in known}


def has_form(value: Any, form: Any) -> bool:
    """Return whether the value has this form.

    `form` is a type, a list of its items' form, or a mapping of the keys that the value must have to their forms.
    """
    if isinstance(form, dict):
        return isinstance(value, dict) and all(has_form(value.get(key), own) for key, own in form.items())
    if isinstance(form, list):
        return isinstance(value, list) and all(has_form(item, form[0]) for item in value)
    return isinstance(value, form)
