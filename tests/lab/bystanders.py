"""What real handlers do for the policies of other nodes. It is slow, so the lab's handlers leave it out."""

from __future__ import annotations

from urllib.parse import urlencode

from .facade import Lab
from .handler_status import is_progressing, selector_of
from .kube import NNCE, NNCP, NODE, POD, Client, Json, Kind, labels_of, name_of, selects
from .loop import Task


class Bystanders:
    """Runs inside `with Bystanders(lab) as bystanders:`. The audit log has its requests under the user `handler`."""

    def __init__(self, lab: Lab, seconds: float = 0.01) -> None:
        self._lab, self._policies = lab, lab.world.stores[NNCP]
        self.seconds = seconds  # for which a policy's status is blank
        self._queues: dict[str, list[str]] = {}

    def __enter__(self) -> Bystanders:
        self._client = Client(self._lab.server.kubeconfig_for("handler"))
        with self._lab.loop.lock:
            self._policies.listeners.append(self._policy_event)
            self._lab.world.stores[NODE].listeners.append(self._node_event)
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lab.loop.lock:
            self._policies.listeners.remove(self._policy_event)
            self._lab.world.stores[NODE].listeners.remove(self._node_event)
        self._lab.settle()
        self._client.close()

    def restart(self, node: str) -> None:
        """A handler that starts works through every policy."""
        with self._lab.loop.lock:
            for policy in self._policies.all():
                self._enqueue(node, policy)

    def _node_event(self, old: Json | None, new: Json | None) -> None:
        if old and new and labels_of(old) != labels_of(new):
            for policy in self._policies.all():
                self._enqueue(name_of(new), policy)

    def _policy_event(self, old: Json | None, new: Json | None) -> None:
        if not (old and new) or old["metadata"]["generation"] != new["metadata"]["generation"]:
            for node in self._lab.world.nodes():
                self._enqueue(name_of(node), new or old or {})

    def _enqueue(self, node: str, policy: Json) -> None:
        if selects(selector_of(policy), labels_of(self._lab.world.node(node) or {})):
            return
        if node not in self._queues:
            self._queues[node] = []
            self._lab.loop.spawn(self._work(node))
        self._queues[node].append(name_of(policy))

    def _work(self, node: str) -> Task:
        yield self._lab.world.timing.react
        while self._queues[node]:
            yield from self._pass_over(node, self._queues[node].pop(0))
        del self._queues[node]

    def _pass_over(self, node: str, name: str) -> Task:
        policy, statuses = self._policies.get(name), self._lab.handlers.statuses
        if policy and not is_progressing(policy):
            self._policies.note(self._client.set_status(NNCP, name, statuses.blank_status_of(policy)))
        self._client.delete(NNCE, f"{node}.{name}")
        if not policy:
            return
        self._list(NNCE, {"nmstate.io/policy": name})
        self._list(NODE, selector_of(policy)["matchLabels"])
        self._list(POD, {"component": "kubernetes-nmstate-handler"})
        yield self.seconds
        if policy := self._policies.get(name):
            self._policies.note(self._client.set_status(NNCP, name, statuses.status_of(policy)))

    def _list(self, kind: Kind, labels: dict[str, str]) -> None:
        selector = ",".join(f"{key}={value}" for key, value in labels.items())
        self._client.request("GET", f"{kind.path()}?{urlencode({'labelSelector': selector})}")
