"""A module that keeps its input out of the system log and out of its result."""

from __future__ import annotations

import json
import sys
from typing import Any

from ansible.module_utils.basic import AnsibleModule

_OVERRIDDEN = ("_log_invocation", "_return_formatted")


class UnloggedModule(AnsibleModule):
    """A spec or a keyfile can hold a password anywhere, and no_log would blank out the diff along with it."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        # These methods are private to Ansible. If Ansible renamed them, the originals would run and log the
        # credentials.
        missing = [name for name in _OVERRIDDEN if not hasattr(AnsibleModule, name)]
        if missing and hasattr(AnsibleModule, "exit_json"):  # ansible-test imports modules over a class with no method
            message = (
                f"This ansible-core has no AnsibleModule.{missing[0]}, so the module cannot keep secrets out of logs. "
                "Nothing was done. Use a newer day2net.cluster, or an older ansible-core."
            )
            sys.stdout.write(json.dumps({"failed": True, "msg": message}) + "\n")
            raise SystemExit(1)
        super().__init__(*arguments, **settings)

    def _log_invocation(self) -> None:
        pass

    def _return_formatted(self, kwargs: dict[str, Any]) -> None:
        super()._return_formatted({**kwargs, "invocation": {"module_args": {}}})
