"""Every change to the cluster goes through here."""

from __future__ import annotations

import uuid
from typing import Any

from .._model.cluster import Cluster
from .._model.resources import NODE_STATE, PEERING, Resource
from .._plan.changes import DELETE, KEEP, UPDATE, Change, Plan
from .._plan.compare import has_marks
from .._report.findings import Finding
from .client import ApiError, Client
from .lease import Lease
from .progress import Progress


def is_busy(error: ApiError) -> bool:
    """nmstate refuses to edit a policy during its rollout."""
    return "still in progress" in error.message


class Writer:
    def __init__(self, client: Client, lease: Lease, progress: Progress) -> None:
        self._client = client
        self._lease = lease
        self._progress = progress
        self.changed = False

    def write(self, wanted: Resource, cluster: Cluster) -> Resource:
        self._before_writing()
        stored = self._send(wanted, cluster.stored(wanted), dry_run=False)
        cluster.objects[wanted.kind][wanted.key] = stored
        self.changed = True
        return stored

    def delete(self, stored: Resource, cluster: Cluster) -> None:
        self._before_writing()
        self._client.delete(stored.kind, stored.name, stored.namespace)
        cluster.objects[stored.kind].pop(stored.key, None)
        self.changed = True

    def ask_for_node_state(self, node: str) -> None:
        body = {"metadata": {"labels": {"nmstate.io/force-nns-refresh": uuid.uuid4().hex}}}
        self._client.patch(NODE_STATE, NODE_STATE.path(node), body, "merge-patch+json")

    def _before_writing(self) -> None:
        self._progress.watch()
        self._lease.hold()

    def _send(self, wanted: Resource, stored: Resource | None, dry_run: bool) -> Resource:
        if stored and stored.co_managed and _has_more(stored.spec, wanted.spec):
            # Server-side apply would leave the other manager's keys in place, and nodes would act on the mixture.
            replace = [{"op": "replace", "path": "/spec", "value": wanted.spec}]
            raw = self._client.patch(wanted.kind, wanted.path, replace, "json-patch+json", dry_run)
            if dry_run:
                return Resource.read(wanted.kind, raw)
        return Resource.read(wanted.kind, self._client.apply(wanted.kind, wanted.path, wanted.manifest(), dry_run))

    def rehearse(self, plan: Plan) -> list[Finding]:
        """Dry runs, which prove schemas, admission and permissions before anything is written."""
        findings: list[Finding] = []
        rehearsed = set()
        for change in plan.writes():
            # A network's policies differ in their addresses alone, so one stands for all.
            sample = (
                change.network.identity,
                change.action,
                (change.resource.node and "a node") or change.resource.path,
            )
            if sample not in rehearsed:
                rehearsed.add(sample)
                findings += self._attempt(self._rehearse_change, change, plan)
        return findings + self._attempt(self._lease.rehearse) if plan.writes() else findings

    def _rehearse_change(self, change: Change, plan: Plan) -> None:
        resource, manifest = change.resource, change.interim or change.wanted
        if change.action == DELETE or change.recreate:
            self._client.delete(resource.kind, resource.name, resource.namespace, dry_run=True)
        if manifest is None or (resource.kind == PEERING and change.network.identity in plan.withdrawals):
            return  # the webhook refuses such a peering until OVN's copies are gone
        stored = change.stored
        answer = self._send(manifest, stored if stored and stored.uid else None, dry_run=True)
        is_plain_edit = change.action == UPDATE and not change.interim and not change.recreate
        if is_plain_edit and stored and answer.spec == stored.spec and has_marks(stored, manifest):
            # The whole difference was defaults that this cluster's schema fills in.
            manifest.spec, change.action = stored.spec, KEEP

    @staticmethod
    def _attempt(action: Any, *arguments: Any) -> list[Finding]:
        try:
            action(*arguments)
        except ApiError as error:
            # 404: the namespace is yet to be made.
            if not is_busy(error) and error.status != 404:
                return [error.finding]
        return []


def _has_more(stored: Any, wanted: Any) -> bool:
    if not (isinstance(stored, dict) and isinstance(wanted, dict)):
        return False  # lists are replaced whole
    return any(key not in wanted or _has_more(value, wanted[key]) for key, value in stored.items())
