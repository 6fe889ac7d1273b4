"""A module that keeps its input out of the system log and out of its result."""

from __future__ import annotations

from typing import Any

from ansible.module_utils.basic import AnsibleModule


class UnloggedModule(AnsibleModule):
    """A spec or a keyfile can hold a password anywhere, and no_log would blank out the diff along with it."""

    def _log_invocation(self) -> None:
        pass

    def _return_formatted(self, kwargs: dict[str, Any]) -> None:
        super()._return_formatted({**kwargs, "invocation": {"module_args": {}}})
