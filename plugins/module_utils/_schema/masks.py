"""Output has a mask in the place of each secret. Fed back as input, the mask would become the secret."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base.findings import Finding
from .._base.masking import MASK, SECRET_KEYS

_MASKS = (MASK, "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER")  # ours, and Ansible's


def check_masks(path: str, value: Any, holder: str = "") -> Iterator[Finding]:
    """Refuse masks that stand in for secrets. `holder` is the name of the nearest entry around the value."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from check_masks(f"{path}[{index}]", item, holder)
    if not isinstance(value, dict):
        return
    holder = str(value.get("name") or value.get("address") or holder)
    for key, item in value.items():
        is_masked_secret = key in SECRET_KEYS and str(item).strip() in _MASKS
        is_hidden_by_snapshot = ".cni" in path and isinstance(item, str) and item.startswith(MASK)
        if is_masked_secret or is_hidden_by_snapshot:
            yield Finding("value-is-a-mask", f"{path}.{key}, of {holder}, is a mask and not the secret")
        yield from check_masks(f"{path}.{key}", item, holder)
