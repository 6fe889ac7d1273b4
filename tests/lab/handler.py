"""Stand-in for kubernetes-nmstate's handlers: enactments, policy conditions and node state."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from .kube import HOSTNAME, NNCE, NNCP, NNS, NODE, Json, labels_of, name_of, now, owned_by, selects
from .loop import Task
from .nmstate_bridges import with_default_trunks
from .nmstate_parser import disagreement
from .nmstate_schema import NmstateError
from .node import SimNode
from .world import World, is_ready

STATUS = {"T": "True", "F": "False", "U": "Unknown"}
ENACTMENT_TYPES = ("Available", "Failing", "Progressing", "Pending", "Aborted")
ENACTMENT_STATES = {
    "new": ("UUUUU", ""),
    "pending": ("FFFTF", "MaxUnavailableLimitReached"),
    "applying": ("UUTFF", "ConfigurationProgressing"),
    "retrying": ("FTTFF", "Retrying"),
    "failed": ("FTFFF", "FailedToConfigure"),
    "aborted": ("FFFFT", "ConfigurationAborted"),
    "done": ("TFFFF", "SuccessfullyConfigured"),
}
POLICY_TYPES = ("Available", "Degraded", "Progressing", "Ignored")
FORCE_REFRESH = "nmstate.io/force-nns-refresh"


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


def _rendered(policy: Json) -> Json:
    return with_default_trunks(policy["spec"].get("desiredState") or {})


@dataclass
class Enactment:
    state: str = "new"
    status: Json = field(default_factory=dict)


class Handlers:
    def __init__(self, world: World) -> None:
        self.world, self.version = world, world.settings.handler
        self.attempts: Counter[tuple[str, str]] = Counter()  # by node and policy
        self.failed_attempts: Counter[tuple[str, str]] = Counter()
        self.history: list[tuple[str, str, str]] = []  # node, policy and state, in order
        self._policies = world.stores[NNCP]
        self._enactments: dict[str, dict[str, Enactment]] = defaultdict(dict)  # by policy, then node
        self._slots: Counter[tuple[str, int]] = Counter()
        self._queues: dict[str, set[str]] = {}
        self._published: dict[str, Json] = {}
        self._policies.listeners.append(self._policy_event)
        world.stores[NODE].listeners.append(self._node_event)
        world.stores[NNS].listeners.append(self._node_state_event)
        world.on_host_change.append(self._refresh_node_state)

    def start(self, name: str) -> None:
        """A handler reconciles every policy when it starts, and when its node's labels change."""
        if node := self.world.node(name):
            self._refresh_node_state(name)
            for policy in self._policies.for_host(labels_of(node).get(HOSTNAME, "")):
                if selects(self._selector(policy), labels_of(node)):
                    self._enqueue(name, name_of(policy))
            for policy_name in self._enacted_on(name):
                self._enqueue(name, policy_name)

    def _enacted_on(self, node: str) -> list[str]:
        return [policy for policy, nodes in self._enactments.items() if node in nodes]

    def _runs_on(self, name: str) -> bool:
        return self.world.running(name) and self.world.sims[name].faults.handler and self.world.serves(NNS)

    @staticmethod
    def _selector(policy: Json) -> Json:
        return {"matchLabels": policy.get("spec", {}).get("nodeSelector") or {}}

    def _targets(self, policy: Json) -> list[str]:
        names = map(name_of, self.world.nodes(self._selector(policy)))
        return [name for name in names if self.world.sims[name].faults.handler]

    def _node_event(self, old: Json | None, new: Json | None) -> None:
        if new and (not old or labels_of(old) != labels_of(new) or is_ready(old) != is_ready(new)):
            self.start(name_of(new))
        elif old and not new:
            self.collect(name_of(old))

    def _node_state_event(self, old: Json | None, new: Json | None) -> None:
        if new and labels_of(new).get(FORCE_REFRESH) != (labels_of(old).get(FORCE_REFRESH) if old else None):
            self._refresh_node_state(name_of(new))

    def collect(self, name: str) -> None:
        """Do the garbage collector's work for a Node that is gone. Policy conditions are left stale."""
        for policy in self._enacted_on(name):
            del self._enactments[policy][name]
            self.world.client.delete(NNCE, f"{name}.{policy}")
        if self._published.pop(name, None):
            self.world.client.delete(NNS, name)

    def _policy_event(self, old: Json | None, new: Json | None) -> None:
        if old and new and old["metadata"]["generation"] == new["metadata"]["generation"]:
            return
        name = name_of(new or old or {})
        # A state that uses captures is no document of nmstate's until a handler has filled it in.
        if new and not new.get("spec", {}).get("capture"):
            self.compare_with_nmstate(new.get("spec", {}).get("desiredState") or {})
        for node in sorted({*self._enactments[name], *(self._targets(new) if new else ())}):
            self._enqueue(node, name)
        if new and not any(map(self._runs_on, self._targets(new))):
            self.world.loop.later(self.world.timing.react, lambda: self._update_policy(name))

    def compare_with_nmstate(self, desired: Json) -> None:
        if found := disagreement(desired):
            self.world.loop.crashes.append(found)

    def _enqueue(self, node: str, policy: str) -> None:
        if not self._runs_on(node):
            return
        if node not in self._queues:
            self._queues[node] = set()
            self.world.loop.spawn(self._work(node))
        self._queues[node].add(policy)

    def _work(self, node: str) -> Task:
        """A handler takes one policy at a time, in the order of their names."""
        queue = self._queues[node]
        while queue:
            yield self.world.timing.react
            policy = min(queue)
            queue.remove(policy)
            if not self._runs_on(node):
                continue
            sim = self.world.sims[node]
            boots = sim.boots
            for delay in self._reconcile(sim, policy):
                yield delay
                if self.world.sims.get(node) is not sim or sim.boots != boots or not self._runs_on(node):
                    break  # The node went down in mid-apply, and its slot stays taken.
        del self._queues[node]

    def _reconcile(self, sim: SimNode, name: str) -> Task:
        policy, node = self._policies.get(name), self.world.node(sim.name)
        if not policy or not node or not selects(self._selector(policy), labels_of(node)):
            if self._enactments[name].pop(sim.name, None):
                self.world.client.delete(NNCE, f"{sim.name}.{name}")
            self._update_policy(name)
            return
        self._policies.set_status(policy, self.blank_status_of(policy))
        yield from self._begin(sim.name, policy)
        if not self._spent(sim.name, policy) and self._claim_slot(sim, policy):
            yield from self._attempts(sim, policy)
        self._update_policy(name)

    def _begin(self, node: str, policy: Json) -> Task:
        generation = policy["metadata"]["generation"]
        enactment = self._enactments[name_of(policy)].setdefault(node, Enactment())
        previous = enactment.status.get("policyGeneration")
        if previous == generation:
            return  # Also true of one left behind by a deleted policy of the same name.
        enactment.status.update(policyGeneration=generation, desiredState=_rendered(policy))
        if previous is None or self.version == "v0.84":
            self._set(node, policy, "new")
            return
        enactment.state = "new"
        if self.version == "v0.86":
            enactment.status["conditions"] = []
        self._write_enactment(node, name_of(policy))
        yield self.world.timing.stale if self.version == "v0.85" else 0

    def _retries(self, node: str, policy: Json) -> int:
        counts = self._enactments[name_of(policy)][node].status.get("retryCount", {})
        return int(counts.get(str(policy["metadata"]["generation"]), 0))

    def _spent(self, node: str, policy: Json) -> bool:
        return self.version == "v0.86" and self._retries(node, policy) >= 5

    def _slot_key(self, policy: Json) -> tuple[str, int]:
        # Old handlers keep one count for all generations, so an edit does not free a leaked slot.
        return policy["metadata"]["uid"], 0 if self.version == "v0.84" else policy["metadata"]["generation"]

    def _states(self, policy: Json) -> dict[str, str]:
        return {
            node: enactment.state
            for node, enactment in self._enactments[name_of(policy)].items()
            if enactment.status.get("policyGeneration") == policy["metadata"]["generation"]
        }

    def _claim_slot(self, sim: SimNode, policy: Json) -> bool:
        setting = str(policy["spec"].get("maxUnavailable", "50%"))
        share = len(self._targets(policy)) / 100 if setting.endswith("%") else 1
        limit, key = max(1, math.ceil(int(setting.rstrip("%")) * share)), self._slot_key(policy)
        if sim.faults.leak_slot:
            sim.faults.leak_slot = False
            self._slots[key] += 1
        failures = sum(state == "failed" for node, state in self._states(policy).items() if node != sim.name)
        if failures >= (1 if self.version == "v0.84" else limit):
            self._set(sim.name, policy, "aborted", "reconciliation of enactment has been aborted: others failed")
        elif self._slots[key] >= limit:
            self._set(sim.name, policy, "pending", "Waiting for progressing nodes to finish")
        else:
            self._slots[key] += 1
            return True
        return False

    def _attempts(self, sim: SimNode, policy: Json) -> Task:
        name, timing = name_of(policy), self.world.timing
        while True:
            self._set(sim.name, policy, "applying", "Applying desired state")
            self._update_policy(name)
            yield timing.apply if sim.faults.apply_seconds is None else sim.faults.apply_seconds
            if not (error := self._apply(sim, policy)):
                self._set(sim.name, policy, "done", "successfully reconciled")
                self.world.host_changed(sim.name)
                break
            count = self._retries(sim.name, policy) + 1
            if self.version != "v0.84":
                status = self._enactments[name][sim.name].status
                status.setdefault("retryCount", {})[str(policy["metadata"]["generation"])] = count
            if self.version == "v0.84" or count >= 5:
                message = (
                    f"error reconciling NodeNetworkConfigurationPolicy on node {sim.name} at desired state apply: "
                    f"\"\",\n failed to execute nmstatectl apply --no-commit --timeout 480: 'exit status 1'\n"
                    f"{error}"
                )
                self._set(sim.name, policy, "failed", message)
                break
            self._set(sim.name, policy, "retrying", f"Retrying {count}/5")
            self._update_policy(name)
            yield timing.retry_pause * 2 ** (count - 1)
            latest = (self._policies.get(name) or {}).get("metadata", {})
            if any(latest.get(key) != policy["metadata"][key] for key in ("uid", "generation")):
                return
        if not error or self.version == "v0.84":
            self._slots[self._slot_key(policy)] -= 1
        waiting = sorted(node for node, state in self._states(policy).items() if state == "pending")
        for node in waiting if error else [node for node in waiting if self._runs_on(node)][:1]:
            self._enactments[name][node].state = "new"
            self._enqueue(node, name)

    def _apply(self, sim: SimNode, policy: Json) -> str:
        """Make one attempt, and return its error."""
        key, error = (sim.name, name_of(policy)), ""
        self.attempts[key] += 1
        if failure := next((f for f in sim.faults.failures if f.attempts != 0 and f.policy in key[1]), None):
            failure.attempts = failure.attempts and failure.attempts - 1
            error = f"NmstateError: {failure.message}"
            if failure.leaves:
                sim.apply(failure.leaves)
        else:
            try:
                sim.apply(_rendered(policy))
            except NmstateError as refusal:
                error = refusal.printed
        if error:
            self.failed_attempts[key] += 1
            self.world.loop.once(("poll", sim.name), self.world.timing.node_state_poll, lambda: self.publish(sim.name))
        return error

    def _set(self, node: str, policy: Json, state: str, message: str = "") -> None:
        enactment = self._enactments[name_of(policy)][node]
        enactment.state = state
        old = enactment.status.get("conditions", [])
        enactment.status["conditions"] = _conditions(ENACTMENT_TYPES, *ENACTMENT_STATES[state], message, old)
        self.history.append((node, name_of(policy), state))
        self._write_enactment(node, name_of(policy), create=not old)

    def _write_enactment(self, node: str, policy: str, create: bool = False) -> None:
        client, name, status = self.world.client, f"{node}.{policy}", self._enactments[policy][node].status
        if not create and client.set_status(NNCE, name, status):
            return
        if owner := self.world.node(node):
            labels = {"nmstate.io/policy": policy, "nmstate.io/node": node}
            client.apply(NNCE, NNCE.new(name, metadata={"labels": labels, **owned_by(owner, NODE)}))
            client.set_status(NNCE, name, status)

    def _update_policy(self, name: str) -> None:
        if policy := self._policies.get(name):
            self._policies.set_status(policy, self.status_of(policy))

    def status_of(self, policy: Json) -> Json:
        targets, states = self._targets(policy), self._states(policy)
        counts, total = Counter(states.values()), len(targets)
        failed = counts["failed"] + counts["retrying"]
        unfinished = any(states.get(node) != "done" and self.world.running(node) for node in targets)
        if not targets:
            flags = "TFF" if self.version == "v0.84" else "FFFT"
            return self._status(policy, flags, "NoMatchingNode", "Policy does not match any node")
        if failed or counts["aborted"]:
            return self._status(policy, "FTFF", "FailedToConfigure", f"{failed}/{total} nodes failed to configure")
        if unfinished or counts["pending"]:
            message = f"Policy is progressing {counts['done']}/{total} nodes finished"
            return self._status(policy, "UUTF", "ConfigurationProgressing", message)
        message = f"{counts['done']}/{total} nodes successfully configured"
        return self._status(policy, "TFFF", "SuccessfullyConfigured", message)

    def blank_status_of(self, policy: Json) -> Json:
        return self._status(policy, "UUUU", "", "")

    def _status(self, policy: Json, flags: str, reason: str, message: str) -> Json:
        types = POLICY_TYPES[:3] if self.version == "v0.84" else POLICY_TYPES
        old = policy.get("status", {}).get("conditions", [])
        status: Json = {"conditions": _conditions(types, flags, reason, message, old)}
        key = self._slot_key(policy)
        if self.version != "v0.84":
            status["unavailableNodeCountMap"] = {str(key[1]): self._slots[key]}
        elif self._slots[key]:
            status["unavailableNodeCount"] = self._slots[key]
        return status

    def _refresh_node_state(self, name: str) -> None:
        self.world.loop.once(("node-state", name), self.world.timing.node_state, lambda: self.publish(name))

    def publish(self, name: str) -> None:
        """Write a node's NodeNetworkState, if it differs from the last one written."""
        node, client = self.world.node(name), self.world.client
        if not node or not self._runs_on(name):
            return
        sim = self.world.sims[name]
        status = {"currentState": sim.state(), "handlerNmstateVersion": sim.nmstate}
        if status == self._published.get(name):
            return
        if name not in self._published:
            client.apply(NNS, NNS.new(name, metadata=owned_by(node, NODE)))
        client.set_status(
            NNS, name, {**status, "lastSuccessfulUpdateTime": now(), "hostNetworkManagerVersion": "1.52.0"}
        )
        self._published[name] = status
