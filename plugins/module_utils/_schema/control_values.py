"""The values with which an operator controls a rollout."""

from __future__ import annotations

import re
from typing import Any

from .schema import BadValueError, as_text
from .values import dns_name, labels

ALL = "all"


def node_selection(value: Any) -> list[str] | dict[str, str]:
    """Names or labels, also as a survey's text: `wk-1, wk-2`, `zone=a,rack=3`, or YAML."""
    value = _from_text(value) if isinstance(value, str) else value
    if isinstance(value, dict):
        return labels(value)
    words = _listed_words(value)
    pairs = [word.partition("=") for word in words]
    if not any(sign for _key, sign, _text in pairs):
        return list(dict.fromkeys(dns_name(word.lower()) for word in words))
    if not all(sign for _key, sign, _text in pairs):
        raise BadValueError("the list mixes names and labels", "Give node names, or a mapping of labels.")
    if len({key for key, _sign, _text in pairs}) < len(set(pairs)):
        raise BadValueError("one label is given two values", "A node must have all the labels. Give names instead.")
    return labels({key: text for key, _sign, text in pairs})


def node_limit(value: Any) -> list[str] | dict[str, str]:
    """Parse `limit`. A template that came out empty must not mean every node."""
    if not (selection := node_selection(value)):
        raise BadValueError("the list is empty", "Name a node, or unset the variable to select all nodes.")
    return selection


def names_or_all(value: Any) -> list[str]:
    value = _from_text(value) if isinstance(value, str) else value
    names = list(dict.fromkeys(word.lower() for word in _listed_words(value)))
    if not names:
        raise BadValueError("the list is empty", f"Give names, or {ALL}.")
    if ALL in names and len(names) > 1:
        raise BadValueError(f"names cannot be combined with {ALL}", f"Give either names or {ALL}.")
    return names


def _listed_words(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [word for item in items for word in _words(item)]


def _words(item: Any) -> list[str]:
    text = re.sub(r"\s*=\s*", "=", as_text("" if item is None else item))
    return list(filter(None, re.split(r"[\s,]+", text)))


def _from_text(text: str) -> Any:
    if ":" not in text and not text.lstrip().startswith(("[", "{", "- ")):
        return text
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        raise BadValueError("the text is not valid YAML") from None
