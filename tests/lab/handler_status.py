"""What handlers write about a policy: an enactment for each node, and the policy's conditions and count of slots."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from .kube import NNCE, NNCP, NODE, Json, name_of, now, owned_by
from .world import World

STATUS = {"T": "True", "F": "False", "U": "Unknown"}
ENACTMENT_TYPES = ("Available", "Failing", "Progressing", "Pending", "Aborted")
ENACTMENT_STATES = {
    "new": ("", ""),
    "pending": ("FFFTF", "MaxUnavailableLimitReached"),
    "applying": ("UUTFF", "ConfigurationProgressing"),
    "retrying": ("FTTFF", "Retrying"),
    "failed": ("FTFFF", "FailedToConfigure"),
    "aborted": ("FFFFT", "ConfigurationAborted"),
    "done": ("TFFFF", "SuccessfullyConfigured"),
}
POLICY_TYPES = ("Available", "Degraded", "Progressing", "Ignored")


def selector_of(policy: Json) -> Json:
    return {"matchLabels": policy.get("spec", {}).get("nodeSelector") or {}}


def generation_of(policy: Json) -> int:
    return int(policy["metadata"]["generation"])


def is_progressing(policy: Json) -> bool:
    conditions = policy.get("status", {}).get("conditions", [])
    return any((each["type"], each["status"]) == ("Progressing", "True") for each in conditions)


def _conditions(types: tuple[str, ...], flags: str, reason: str, message: str, old: list[Json]) -> list[Json]:
    before = {(entry["type"], entry["status"]): entry.get("lastTransitionTime") for entry in old}
    return [
        {
            "type": kind,
            "status": STATUS[flag],
            "lastHeartbeatTime": now(),
            "lastTransitionTime": before.get((kind, STATUS[flag])) or now(),
            **({"reason": reason} if reason else {}),
            **({"message": message} if message and flag == "T" else {}),
        }
        for kind, flag in zip(types, flags, strict=False)
    ]


@dataclass
class Enactment:
    state: str = "new"
    status: Json = field(default_factory=dict)

    @property
    def generation(self) -> int | None:
        return self.status.get("policyGeneration")

    @property
    def failures(self) -> int:
        return int(self.status.get("retryCount", {}).get(str(self.generation), 0))

    @failures.setter
    def failures(self, count: int) -> None:
        self.status.setdefault("retryCount", {})[str(self.generation)] = count


class Statuses:
    def __init__(self, world: World) -> None:
        self._world, self._is_old = world, world.settings.handler == "v0.84"
        self._policies = world.stores[NNCP]
        self._slots: dict[str, Counter[int]] = defaultdict(Counter)  # by the policy's uid, then generation
        self.enactments: dict[str, dict[str, Enactment]] = defaultdict(dict)  # by policy, then node
        self.history: list[tuple[str, str, str]] = []  # node, policy and state, in order

    # Enactments

    def create(self, node: str, policy: str) -> Enactment:
        """It has no status at first."""
        labels = {"nmstate.io/policy": policy, "nmstate.io/node": node}
        metadata = {"labels": labels, **owned_by(self._world.node(node) or {}, NODE)}
        self._world.client.apply(NNCE, NNCE.new(f"{node}.{policy}", metadata=metadata))
        return self.enactments[policy].setdefault(node, Enactment())

    def delete(self, node: str, policy: str) -> None:
        if self.enactments[policy].pop(node, None):
            self._world.client.delete(NNCE, f"{node}.{policy}")

    def set(self, node: str, policy: str, state: str, message: str = "") -> None:
        enactment = self.enactments[policy][node]
        enactment.state = state
        old = enactment.status.get("conditions", [])
        enactment.status["conditions"] = _conditions(ENACTMENT_TYPES, *ENACTMENT_STATES[state], message, old)
        self.history.append((node, policy, state))
        self.write(node, policy)

    def write(self, node: str, policy: str) -> None:
        """Someone may have deleted the object."""
        name, status = f"{node}.{policy}", self.enactments[policy][node].status
        if not self._world.client.set_status(NNCE, name, status):
            self.create(node, policy)
            self._world.client.set_status(NNCE, name, status)

    def policies_on(self, node: str) -> list[str]:
        return [policy for policy, nodes in self.enactments.items() if node in nodes]

    def states(self, policy: Json) -> dict[str, str]:
        enactments = self.enactments[name_of(policy)].items()
        return {node: each.state for node, each in enactments if each.generation == generation_of(policy)}

    # Slots

    def limit(self, policy: Json) -> int:
        setting = str(policy["spec"].get("maxUnavailable", "50%"))
        share = len(self.enactments[name_of(policy)]) / 100 if setting.endswith("%") else 1
        return max(1, math.ceil(int(setting.rstrip("%")) * share))

    def slots_taken(self, policy: Json) -> int:
        return self._slots[policy["metadata"]["uid"]][self._slot_key(policy)]

    def count_slots(self, policy: Json, change: int) -> None:
        self._slots[policy["metadata"]["uid"]][self._slot_key(policy)] = max(0, self.slots_taken(policy) + change)

    def _slot_key(self, policy: Json) -> int:
        # Old handlers keep one count for all generations, so an edit does not free a leaked slot.
        return 0 if self._is_old else generation_of(policy)

    # The policy's own status

    def targets(self, policy: Json) -> list[str]:
        names = map(name_of, self._world.nodes(selector_of(policy)))
        return [name for name in names if self._world.sims[name].faults.handler]

    def reset_policy(self, name: str) -> None:
        """Each handler does this as it takes a policy up, and edits are refused meanwhile."""
        policy = self._policies.get(name)
        if policy and not is_progressing(policy):
            self._policies.set_status(policy, self.blank_status_of(policy))

    def update_policy(self, name: str) -> None:
        if policy := self._policies.get(name):
            self._policies.set_status(policy, self.status_of(policy))

    def status_of(self, policy: Json) -> Json:
        targets, states = self.targets(policy), self.states(policy)
        counts, total = Counter(states.values()), len(targets)
        failed = counts["failed"] + counts["retrying"]
        unfinished = any(states.get(node) != "done" and self._world.running(node) for node in targets)
        if not targets:
            flags = "TFF" if self._is_old else "FFFT"
            return self._status(policy, flags, "NoMatchingNode", "Policy does not match any node")
        if failed or counts["aborted"]:
            return self._status(policy, "FTFF", "FailedToConfigure", f"{failed}/{total} nodes failed to configure")
        if unfinished or counts["pending"]:
            message = f"Policy is progressing {counts['done']}/{total} nodes finished"
            return self._status(policy, "UUTF", "ConfigurationProgressing", message)
        if not self._is_old:
            self._slots[policy["metadata"]["uid"]].clear()
        message = f"{counts['done']}/{total} nodes successfully configured"
        return self._status(policy, "TFFF", "SuccessfullyConfigured", message)

    def blank_status_of(self, policy: Json) -> Json:
        return self._status(policy, "UUUU", "", "")

    def _status(self, policy: Json, flags: str, reason: str, message: str) -> Json:
        types = POLICY_TYPES[:3] if self._is_old else POLICY_TYPES
        old = policy.get("status", {}).get("conditions", [])
        status: Json = {"conditions": _conditions(types, flags, reason, message, old)}
        slots = self._slots[policy["metadata"]["uid"]]
        if self._is_old and slots[0]:
            status["unavailableNodeCount"] = slots[0]
        elif slots and not self._is_old:
            status["unavailableNodeCountMap"] = {str(generation): count for generation, count in slots.items()}
        return status
