"""The values with which an operator controls a rollout."""

from __future__ import annotations

import re
from typing import Any

from .._base.documents import Json, dicts_at
from .schema import BadValueError, as_text
from .values import dns_name, labels

ALL = "all"
APPROVAL_FIX = "Give day2net_result, or the result file, of a run in check mode."

_APPROVED_KEYS = ("kind", "name", "nodes", "digests")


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
        raise BadValueError("it mixes names and labels", "Give node names, or a mapping of labels.")
    if len({key for key, _sign, _text in pairs}) < len(set(pairs)):
        raise BadValueError("it gives one label two values", "A node must have all the labels. Give names instead.")
    return labels({key: text for key, _sign, text in pairs})


def node_limit(value: Any) -> list[str] | dict[str, str]:
    """A template that came out empty must not mean every node."""
    if not (selection := node_selection(value)):
        raise BadValueError("it is empty", "Name a node, or leave it out for all nodes.")
    return selection


def names_or_all(value: Any) -> list[str]:
    value = _from_text(value) if isinstance(value, str) else value
    names = list(dict.fromkeys(word.lower() for word in _listed_words(value)))
    if not names:
        raise BadValueError("it is empty", f"Give names, or {ALL}.")
    if ALL in names and len(names) > 1:
        raise BadValueError(f"it has names beside {ALL}", f"Give either names or {ALL}.")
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


def approved_plan(value: Any) -> Json:
    """A run's result, less all that an approval does not bind."""
    if not isinstance(value, dict) or not isinstance(value.get("plan"), list):
        raise BadValueError("it is not the result of a run", APPROVAL_FIX)
    if value.get("failed"):
        raise BadValueError("it is the result of a run that failed", APPROVAL_FIX)
    entries = [{key: entry.get(key) for key in _APPROVED_KEYS} for entry in dicts_at(value, "plan")]
    if len(entries) != len(value["plan"]) or not all(map(_is_entry, entries)):
        raise BadValueError("its plan does not say what each write holds", "Plan again with this release.")
    return {"plan": entries}


def _is_entry(entry: Json) -> bool:
    lists = [entry["nodes"], entry["digests"]]
    if not all(isinstance(each, list) for each in lists):
        return False
    return all(isinstance(text, str) for text in (entry["kind"], entry["name"], *lists[0], *lists[1]))
