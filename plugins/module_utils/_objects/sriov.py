"""The NICs that the SR-IOV operator has been given, and what it wants of each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._base.documents import Json, dicts_at, dig, number, truth
from .._nmstate.link import Link
from .cluster import Cluster
from .nodes import Node
from .resources import SRIOV_NODE_STATE, SRIOV_POLICY, Resource, has_labels

# The keys of a policy's nicSelector that hold one value. A node state reports each under the same name.
_CARD_KEYS = ("vendor", "deviceID", "netFilter")


class Claim(NamedTuple):
    nic: str
    policy: str
    resource: str  # what pods request, less its prefix
    functions: int
    mtu: int  # 0 if it has no wish
    is_external: bool  # the count and the MTU are left to nmstate

    @classmethod
    def read(cls, nic: str, spec: Json, policy: object, resource: object) -> Claim:
        wishes = (number(spec.get("numVfs")) or 0, number(spec.get("mtu")) or 0, truth(spec.get("externallyManaged")))
        return cls(nic, str(policy or "a policy"), str(resource or ""), *wishes)


class SriovOperator:
    def __init__(self, cluster: Cluster) -> None:
        self._policies = cluster.all(SRIOV_POLICY)
        self._states = {state.name: state for state in cluster.all(SRIOV_NODE_STATE)}

    def claims(self, node: Node) -> list[Claim]:
        """By the policies, and by the node's state, which lags behind them and outlives them for a while."""
        asked = list(self._asked(node))
        known = {(claim.nic, claim.policy) for claim in asked}
        return asked + [claim for claim in self._assigned(node) if (claim.nic, claim.policy) not in known]

    def functions(self, node: Node, nic: Link) -> set[str]:
        """Return the kernel's names of the NIC's virtual functions."""
        reported = [function.get("name") for function in dicts_at(self._cards(node).get(nic.name), "Vfs")]
        return {name for _index, name in nic.function_names} | set(filter(None, reported))

    def _cards(self, node: Node) -> dict[str, Json]:
        state = self._states.get(node.name)
        return {str(card.get("name")): card for card in dicts_at(state.status, "interfaces")} if state else {}

    def _asked(self, node: Node) -> Iterator[Claim]:
        cards = self._cards(node)
        for policy in self._policies:
            if node.state and has_labels(node.labels, policy.spec.get("nodeSelector")):
                for nic in node.state.interfaces.values():
                    if _selects(policy, nic, cards):
                        yield Claim.read(nic.name, policy.spec, policy.name, policy.spec.get("resourceName"))

    def _assigned(self, node: Node) -> Iterator[Claim]:
        state = self._states.get(node.name)
        names = {card.get("pciAddress"): name for name, card in self._cards(node).items()}
        for nic in dicts_at(state.spec, "interfaces") if state else ():
            name = str(nic.get("name") or names.get(nic.get("pciAddress")))
            for group in dicts_at(nic, "vfGroups") or [{}]:
                yield Claim.read(name, nic, group.get("policyName"), group.get("resourceName"))


def _selects(policy: Resource, nic: Link, cards: dict[str, Json]) -> bool:
    """Return whether the policy selects the NIC.

    Every given key must match. A key that cannot be looked up counts as a match if another key can.
    """
    selector, card = policy.spec.get("nicSelector"), cards.get(nic.name, {})
    answers = [card.get(key) == dig(selector, key) for key in _CARD_KEYS if card and dig(selector, key)]
    if names := dig(selector, "pfNames"):
        answers.append(nic.name in (str(name).partition("#")[0] for name in names))
    if (devices := dig(selector, "rootDevices")) and (address := card.get("pciAddress", nic.entry.get("pci-address"))):
        answers.append(address in devices)
    return bool(answers) and all(answers)
