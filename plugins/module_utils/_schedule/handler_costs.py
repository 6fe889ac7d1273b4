"""The requests that nmstate's handlers send to the API server.

The figures are fitted to real handlers on 3, 6 and 12 workers.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

from .._objects.resources import Resource

# Requests of one handler that works alone, for one generation of a policy.
_TO_APPLY = 30
_TO_PASS_OVER = 6
# Handlers that meet at a policy all write its status, and each tries again after a conflict. This is what each other
# handler adds to one's requests: less at a start, where each has an order of its own.
_RIVAL_AT_A_WRITE = 1.0
_RIVAL_AT_A_START = 0.45
_MOST_AT_A_MEETING = 40  # then it has used up its tries
# The requests of a handler that waits for a slot, for each slot use that comes before its own.
_TO_AWAIT_A_TURN = 20
_DEFAULT_SLOTS = "50%"


class Reach(NamedTuple):
    """A stored policy, as far as its cost goes."""

    nodes: set[str]
    max_unavailable: str = "1"

    @classmethod
    def of(cls, policy: Resource, nodes: Iterable[str]) -> Reach:
        return cls(set(nodes), str(policy.spec.get("maxUnavailable", _DEFAULT_SLOTS)))


class Handlers:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = set(names)

    def at_writes(self, policies: Collection[Reach]) -> int:
        """Return the requests for a new generation of each policy."""
        waiting = sum(map(self._waiting, policies))
        return sum(map(self._alone, policies)) + self._conflicts(len(policies), _RIVAL_AT_A_WRITE) + waiting

    def at_start(self, policies: Collection[Reach]) -> int:
        """Return the requests when all handlers start at once.

        The handlers wait for all shared policies side by side.
        """
        waiting = max(map(self._waiting, policies), default=0)
        return sum(map(self._alone, policies)) + self._conflicts(len(policies), _RIVAL_AT_A_START) + waiting

    @staticmethod
    def at_label(own: int, policies: int) -> int:
        """Return the requests of one handler whose node's labels change. `own` of the policies select it."""
        return own * _TO_APPLY + (policies - own) * _TO_PASS_OVER

    def _alone(self, policy: Reach) -> int:
        applying = len(self.names & policy.nodes)
        return applying * _TO_APPLY + (len(self.names) - applying) * _TO_PASS_OVER

    def _conflicts(self, policies: int, per_rival: float) -> int:
        """Return the requests that conflicts cause.

        The handlers collide at about as many policies as there are handlers, and then drift apart.
        """
        handlers = len(self.names)
        meetings = min(policies, handlers)
        return round(meetings * handlers * min(per_rival * handlers, _MOST_AT_A_MEETING))

    def _waiting(self, policy: Reach) -> int:
        nodes = len(self.names & policy.nodes)
        turns = math.ceil(nodes / _slots(policy.max_unavailable, nodes))
        return nodes * max(turns - 1, 0) * _TO_AWAIT_A_TURN // 2


def _slots(setting: str, nodes: int) -> int:
    figure = setting.removesuffix("%")
    if not figure.isdecimal():
        return 1
    return max(1, math.ceil(int(figure) * nodes / 100) if setting.endswith("%") else int(figure))
