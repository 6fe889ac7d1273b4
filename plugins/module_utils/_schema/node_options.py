"""The options of the module nm_keyfiles, kept apart because they are read on nodes too."""

from __future__ import annotations

from typing import Any

from .schema import BadValueError, Option

ACCEPT = Option("str", "Finding codes that you accept for this run.", many=True, default=[], is_risky=True)
STATE = Option("str", "Whether this entry should exist.", default="present", choices=("present", "absent"))
ROLE_INPUT = {
    "from_variables": Option(
        "bool", "Take the options that the task omits from the host's day2net_* variables.", default=False
    ),
}


def _content(value: Any) -> str:
    if not isinstance(value, str):
        raise BadValueError("the value is not text", "Give the file's text, or use settings.")
    return value


KEYFILES = Option(
    "dict",
    "Files in /etc/NetworkManager/system-connections. Files that are not listed are left alone.",
    many=True,
    options={
        "name": Option("str", "The file's name, such as bond0.nmconnection.", required=True),
        "state": STATE,
        "content": Option("str", "The file's text, written as it is.", parse=_content),
        "settings": Option(
            "dict", "The file's sections, keys and values. If uuid is missing, a stable one is generated."
        ),
        "mode": Option("raw", "Only 0600 is allowed, which is also the default."),
    },
)

NM_KEYFILES = {
    "files": KEYFILES,
    "root": Option("str", "The root of the file system to change.", default="/", absence="the node's own file system"),
    "accept": ACCEPT,
    **ROLE_INPUT,
}
