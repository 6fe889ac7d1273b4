"""Reads a host's day2net_* variables."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ansible.errors import AnsibleError

from ..module_utils._base.documents import Json
from ..module_utils._base.findings import Finding, RunError
from ..module_utils._commands.options import OUTPUT_VARIABLES, VARIABLE_PREFIX, VARIABLES
from ..module_utils._schema.schema import is_blank, risky_names, unknown_option


def plain(value: Any) -> Any:
    """Ansible's own mappings, lists and vaulted text, as built-in types."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return str(value) if getattr(value, "__ENCRYPTED__", False) else value


def check_names(task_vars: Mapping[str, Any]) -> list[Finding]:
    known = [*VARIABLES, *OUTPUT_VARIABLES]
    given = [name.removeprefix(VARIABLE_PREFIX) for name in sorted(task_vars) if name.startswith(VARIABLE_PREFIX)]
    unknown = [name for name in given if name not in known]
    return [
        unknown_option(VARIABLE_PREFIX + name, name, VARIABLES, VARIABLE_PREFIX, risky_names(VARIABLES))
        for name in unknown
    ]


def check_unread_files(task_vars: Mapping[str, Any]) -> list[Finding]:
    """Ansible keeps the words of an -e that are not key=value under this name, and goes on."""
    words = str(task_vars.get("_raw_params") or "").split()
    files = [word for word in words if word.lower().endswith((".yml", ".yaml", ".json")) or os.path.isfile(word)]
    return [
        Finding("variables-file-not-read", f"-e {name} sets no variable", f"Write -e @{name.lstrip('@')}")
        for name in files
    ]


def _without_values(message: str) -> str:
    """Less the lists, mappings and templates that it quotes, any of which can hold a password."""
    line = re.sub(r"[\[{].*[\]}]|[\[{].*", "...", message.splitlines()[0].partition(" String: ")[0])
    return line[-200:]


def read_variables(task_vars: Mapping[str, Any], template: Callable[[Any], Any], names: Collection[str]) -> Json:
    """Return the variables among `names` that are set, without their prefix.

    An ambiguous blank is kept, to be refused.
    """
    values: Json = {}
    for name in names:
        variable = VARIABLE_PREFIX + name
        if name not in VARIABLES or variable not in task_vars:
            continue
        try:
            # In a mapping, so that Ansible drops a variable that is omit.
            found = _without_omitted(plain(template({name: task_vars[variable]})), task_vars.get("omit"))
        except AnsibleError as error:
            # Ansible's message can quote the whole value.
            reason = "a template in it failed" if name == "connection" else _without_values(str(error))
            raise RunError(Finding("invalid-value", f"{variable} cannot be evaluated: {reason}")) from None
        if VARIABLES[name].absence or not is_blank(found.get(name)):
            values |= found
    return values


def _without_omitted(value: Any, placeholder: str | None) -> Any:
    """Remove omitted values.

    Before 2.19, ansible-core leaves a placeholder for omit everywhere but in a task's own arguments.
    """
    if not isinstance(placeholder, str):
        return value
    if isinstance(value, dict):
        return {key: _without_omitted(item, placeholder) for key, item in value.items() if item != placeholder}
    if isinstance(value, list):
        return [_without_omitted(item, placeholder) for item in value if item != placeholder]
    return value
