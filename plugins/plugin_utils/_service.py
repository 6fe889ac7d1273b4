"""Fits the process of ansible-playbook to tasks that wait long, and to a playbook that runs until it is stopped."""

from __future__ import annotations

import functools
import io
import sys

from ansible import constants

from ..module_utils._commands.watch import stopping

# Ansible's own 0.001 takes 2 to 3% of a core for as long as a task runs.
_POLL_SECONDS = 0.02
_SERVICE_POLL_SECONDS = 0.1


def poll_less_often() -> None:
    """Call this in ansible-playbook's own process. An interval that the user has set stays."""
    _value, origin = constants.config.get_config_value_and_origin("DEFAULT_INTERNAL_POLL_INTERVAL")
    if origin == "default":
        _poll_at_most_every(_POLL_SECONDS)


def _poll_at_most_every(seconds: float) -> None:
    constants.DEFAULT_INTERNAL_POLL_INTERVAL = max(constants.DEFAULT_INTERNAL_POLL_INTERVAL, seconds)


@functools.cache  # Ansible evaluates a play's hosts more than once
def prepare_process() -> None:
    """Call this in ansible-playbook's own process, before it forks a worker."""
    # As a pod's first process, it would otherwise ignore SIGTERM, or die and take the Lease's holder along.
    stopping.catch_signals()
    _poll_at_most_every(_SERVICE_POLL_SECONDS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # or a pod's log would stay empty for days
