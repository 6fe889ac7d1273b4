"""What bond_primary reads and writes on the cluster, with the controller's credentials."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from ..._base.documents import Json
from ..._base.findings import Finding, RunError
from ..._kube.client import ApiError, Client
from ..._objects import resources as kinds
from ..._objects.resources import CORDON_ANNOTATION, ApiKind, Resource
from . import cluster_checks as checks
from .cluster_checks import Member


class ClusterSide:
    def __init__(self, client: Client, name: str) -> None:
        self._client = client
        self.name = name

    def member(self) -> Member:
        raw = self._client.get(kinds.NODE, self.name)
        if raw is None:
            raise RunError(Finding("host-is-not-the-node", f"The cluster has no Node {self.name}"))
        return Member.read(raw)

    def _all(self, kind: ApiKind) -> list[Resource]:
        """Nothing, on a cluster that lacks the kind."""
        try:
            return self._client.list(kind, partial(Resource.read, kind), page=50)
        except ApiError as error:
            if error.status != 404:
                raise
            return []

    def is_alone(self) -> bool:
        return len(self._client.list(kinds.NODE, lambda raw: None)) == 1

    def check(self, paths: Collection[str], claimed: Collection[str], staying_bond: str) -> list[Finding]:
        member, members = self.member(), self._client.list(kinds.NODE, Member.read)
        etcd = next(iter(self._all(kinds.ETCD)), None)
        rendered = member.machine_config("currentConfig")
        current = self._client.get(kinds.MACHINE_CONFIG, rendered) if rendered else None
        configs = [Resource.read(kinds.MACHINE_CONFIG, current)] if current else self._all(kinds.MACHINE_CONFIG)
        findings = [
            *checks.check_health(self.name, members, self._all(kinds.MACHINE_CONFIG_POOL), etcd),
            *checks.check_policies(member.node, self._all(kinds.POLICY), claimed, staying_bond),
            *checks.check_machine_configs(configs, paths),
        ]
        if len(members) > 1:
            self._patch({}, dry_run=True)
            findings += [
                Finding("pod-would-be-lost", f"No controller would bring back pod {name}") for name in self.pods("lost")
            ]
        return findings

    def pods(self, *standings: str) -> list[str]:
        listed = self._client.list(kinds.POD, checks.pod_standing, fields=f"spec.nodeName={self.name}")
        return [name for name, standing in listed if standing in standings]

    def cordon(self) -> bool:
        """The annotation and the cordon are one write, so a killed run can tell its own cordon from someone else's."""
        if self.member().cordoned:
            return False
        self._patch({"metadata": {"annotations": {CORDON_ANNOTATION: "true"}}, "spec": {"unschedulable": True}})
        return True

    def uncordon(self) -> bool:
        if not self.member().cordoned_by_us:
            return False
        self._patch({"metadata": {"annotations": {CORDON_ANNOTATION: None}}, "spec": {"unschedulable": None}})
        return True

    def _patch(self, body: Json, dry_run: bool = False) -> None:
        self._client.patch(kinds.NODE, kinds.NODE.path(self.name), body, "merge-patch+json", dry_run)
