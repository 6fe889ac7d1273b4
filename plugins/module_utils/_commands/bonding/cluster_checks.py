"""Whether the cluster can spare a node for a reboot, and whether anything there would fight the new files."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ..._base.documents import Json, dicts_at, dig
from ..._base.findings import Finding
from ..._base.names import join_names
from ..._nmstate.state import read_desired
from ..._objects.nodes import Node
from ..._objects.resources import ACCESS_LABEL, CORDON_ANNOTATION, Resource, desired_of, has_labels

MACHINE_CONFIG_PREFIX = "machineconfiguration.openshift.io/"


@dataclass
class Member:
    """A Node, with what a reboot needs to know."""

    node: Node
    boot_id: str = ""
    cordoned: bool = False
    annotations: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, raw: Json) -> Member:
        return cls(
            Node.read(raw),
            dig(raw, "status", "nodeInfo", "bootID") or "",
            bool(dig(raw, "spec", "unschedulable")),
            dig(raw, "metadata", "annotations") or {},
        )

    @property
    def cordoned_by_us(self) -> bool:
        return CORDON_ANNOTATION in self.annotations

    def machine_config(self, key: str) -> str:
        return self.annotations.get(MACHINE_CONFIG_PREFIX + key, "")


def check_identity(member: Member, host: str, addresses: Collection[str]) -> Iterator[Finding]:
    if not member.node.addresses or not set(member.node.addresses) <= set(addresses):
        listed = ", ".join(member.node.addresses) or "no address"
        yield Finding("host-is-not-the-node", f"Node {member.node.name} has {listed}, which host {host} does not have")


def check_health(name: str, members: list[Member], pools: list[Resource], etcd: Resource | None) -> Iterator[Finding]:
    for member in members:
        yield from _check_member(member, name)
    for pool in pools:
        for condition in ("Updating", "Degraded"):
            if pool.condition(condition).get("status") == "True":
                yield Finding("machine-config-updating", f"MachineConfigPool {pool.name} is {condition}")
    yield from _check_quorum(name, [member.node for member in members if member.node.is_control_plane], etcd)


def _check_member(member: Member, converting: str) -> Iterator[Finding]:
    node = member.node
    if not node.ready:
        yield Finding("node-not-ready", "A node of the cluster is not Ready", node=node.name)
    if member.cordoned_by_us and node.name != converting:
        yield Finding("other-node-unfinished", "Another node's conversion is not finished", node=node.name)
    is_idle = member.machine_config("currentConfig") == member.machine_config("desiredConfig")
    if member.machine_config("state") not in ("", "Done") or not is_idle:
        yield Finding("machine-config-updating", "The machine config daemon is not idle", node=node.name)


def _check_quorum(name: str, voters: list[Node], etcd: Resource | None) -> Iterator[Finding]:
    # A lone control plane is down for its reboot in any case.
    if len(voters) < 2 or name not in (node.name for node in voters):
        return
    left = sum(node.ready for node in voters if node.name != name)
    if left <= len(voters) // 2:
        yield Finding("etcd-quorum-at-risk", f"Without {name}, only {left} of {len(voters)} etcd members would be up")
    elif etcd and etcd.condition("EtcdMembersDegraded").get("status") == "True":
        yield Finding("etcd-quorum-at-risk", f"etcd reports: {etcd.condition('EtcdMembersDegraded').get('message')}")


def check_policies(
    node: Node, policies: list[Resource], claimed: Collection[str], staying_bond: str
) -> Iterator[Finding]:
    """A handler applies every policy again at boot. A VLAN on the bond that stays is in nobody's way."""
    for policy in policies:
        if not has_labels(node.labels, policy.spec.get("nodeSelector")):
            continue
        if contested := _interfaces_claimed(policy, staying_bond) & set(claimed):
            message = f"{policy.title} would claim {join_names(contested)} after the reboot"
            yield Finding("old-nic-still-claimed", message)


def _interfaces_claimed(policy: Resource, staying_bond: str) -> set[str]:
    state = read_desired(desired_of(policy))
    configured = {name for link in state.links() for name in (link.name, *(link.ports or ()))}
    used = {link.parent for link in state.links() if link.parent} | {route.interface for route in state.routes}
    return configured | (used - {staying_bond})


def check_machine_configs(configs: list[Resource], paths: Collection[str]) -> Iterator[Finding]:
    for config in configs:
        for file in dicts_at(config.spec, "config", "storage", "files"):
            if file.get("path") in paths:
                yield Finding("file-owned-by-machine-config", f"{file['path']} belongs to MachineConfig {config.name}")


def pod_standing(raw: Json) -> tuple[str, str]:
    """A pod's name, and what a drain does with it: stays, moves, or is lost for want of a controller."""
    metadata = raw["metadata"]
    owners = [owner["kind"] for owner in dicts_at(metadata, "ownerReferences")]
    is_static = "kubernetes.io/config.mirror" in (metadata.get("annotations") or {})
    is_ours = ACCESS_LABEL in (metadata.get("labels") or {})
    stays = is_static or is_ours or "DaemonSet" in owners or dig(raw, "status", "phase") in ("Succeeded", "Failed")
    name = f"{metadata['namespace']}/{metadata['name']}"
    if stays:
        return name, "stays"
    return name, "moves" if owners else "lost"
