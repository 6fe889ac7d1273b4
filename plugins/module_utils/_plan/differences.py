"""Describes the differences between a stored object and the wanted one, as text with no secret in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._base.documents import Json, unknown_keys
from .._base.masking import MASK, SECRET_KEYS
from .._base.names import NAMES_SHOWN
from .._objects import frr
from .._objects.compare import plain_spec
from .._objects.resources import PEERING, POLICY, Resource
from .settings import Secret, Settings, flat, selector_text, things_of

_DIFFERENCES_SHOWN = 5


class Edit(NamedTuple):
    """One setting with both its values, as they may be shown."""

    key: str
    before: str
    after: str


def edits(before: Settings, after: Settings) -> Iterator[Edit]:
    for key in {**before, **after}:
        old, new = before.get(key), after.get(key)
        if old != new:
            yield Edit(key, shown(key, old, new), shown(key, new, old))


def shown(key: str, text: str | None, other: str | None = None) -> str:
    """Mask a secret, and shorten a long list to the items that `other` lacks."""
    if text is None:
        return "unset"
    if isinstance(text, Secret) or set(key.split(".")) & set(SECRET_KEYS):
        return MASK
    items = text.split(" ")
    if len(items) <= NAMES_SHOWN:
        return text
    common = set((other or "").split(" "))
    named = ([item for item in items if item not in common] or items)[:NAMES_SHOWN]
    return f"{' '.join(named)} and {len(items) - len(named)} more"


def selector_edits(stored: Resource, wanted: Resource) -> Iterator[Edit]:
    return edits(_node_selector(stored), _node_selector(wanted))


def _node_selector(resource: Resource) -> Settings:
    selector = resource.spec.get("nodeSelector") or {}
    return {"node_selector": selector_text({"matchLabels": selector} if resource.kind == POLICY else selector)}


def differences(stored: Resource, wanted: Resource) -> str:
    """Name each difference. Fall back on the manifest's own keys for those that no variable stands for."""
    found = [*_in_settings(stored, wanted), *map(_sentence, selector_edits(stored, wanted))]
    found = found or [*map(_sentence, edits(_manifest(stored), _manifest(wanted))), *_in_metadata(stored, wanted)]
    if len(found) > _DIFFERENCES_SHOWN:
        found[_DIFFERENCES_SHOWN:] = [f"and {len(found) - _DIFFERENCES_SHOWN} more"]
    return "; ".join(found)


def _in_settings(stored: Resource, wanted: Resource) -> Iterator[str]:
    before, after = things_of(stored), things_of(wanted)
    for name, settings in after.items():
        if name in before:
            place = f"{name}: " if wanted.kind in (POLICY, PEERING) else ""  # any other object is one thing
            yield from (place + _sentence(edit) for edit in edits(before[name], settings))
        else:
            yield f"{name} is only in the variables"
    yield from (f"{name} is not in the variables" for name in before if name not in after)


def _sentence(edit: Edit) -> str:
    if edit.before == edit.after:
        return f"{edit.key} has another value"
    return f"{edit.key} is {edit.before}, but {edit.after} in the variables"


def _manifest(resource: Resource) -> Settings:
    spec: Json = resource.spec
    if resource.kind == POLICY:
        spec = plain_spec(resource)
    elif resource.kind == PEERING:
        spec = frr.without_defaults(spec)
    # A CNI configuration is one text, in which no secret can be told by its key.
    return flat(unknown_keys(spec, ("config", "rawCNIConfig")))


def _in_metadata(stored: Resource, wanted: Resource) -> Iterator[str]:
    """Describe the differences in labels and annotations.

    An annotation can contain an earlier spec with its passwords, so only its name is shown.
    """
    for key, value in wanted.labels.items():
        if stored.labels.get(key) != value:
            before = f'"{stored.labels[key]}"' if key in stored.labels else "unset"
            yield _sentence(Edit(f"the label {key}", before, f'"{value}"'))
    for key, value in wanted.annotations.items():
        if stored.annotations.get(key) != value:
            yield f"the annotation {key} {'has another value' if key in stored.annotations else 'is missing'}"
