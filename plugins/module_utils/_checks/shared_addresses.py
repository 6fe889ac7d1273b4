"""Refuses one address for several nodes where no pool hands it out, as under extra_state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from .._base.addresses import Ip
from .._nmstate.link import Link, Problem
from .._nmstate.state import read_desired
from .._objects.resources import POLICY, desired_of
from .._plan.changes import Plan
from .planned_node import NodePolicy, PlannedNode


class SharedAddresses:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    @cached_property
    def _uses(self) -> Counter[tuple[str, str | None, Ip]]:
        wanted = filter(None, (change.wanted for change in self._plan.of_kind(POLICY)))
        for_one_node = [policy for policy in wanted if policy.node]
        links = (link for policy in for_one_node for link in read_desired(desired_of(policy)).links())
        return Counter((link.name, link.controller, address.ip) for link in links for address in link.addresses)

    def check(self, node: PlannedNode, policy: NodePolicy) -> Iterator[Problem]:
        if not policy.resource.node or policy.change is None:
            return
        # Use the name as written: the name that selects a NIC is the same on each node, and the kernel's may not be.
        stated = read_desired(desired_of(policy.change.wanted)).links()
        for link, resolved in zip(stated, policy.final.links()):
            before = node.current.find(resolved.name) or Link(resolved.name)
            for address in link.addresses:
                is_shared = address not in before.addresses and self._uses[link.name, link.controller, address.ip] > 1
                if is_shared and not node.planned.stays_on_node(resolved.name):
                    yield Problem("address-on-several-nodes", f"{address} would be on {link.name} of several nodes")
