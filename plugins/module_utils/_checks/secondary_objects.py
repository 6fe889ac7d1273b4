"""Checks a secondary network's objects against its namespaces and its stored form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.cudns import namespaces_of, topology_block
from .._objects.resources import ATTACHMENT, CUDN, NAMESPACE, Resource
from .._objects.secondary import is_placed, read_secondary
from .._plan.changes import DELETE, KEEP, Change, Plan


def check_secondary_objects(plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    for change in plan.of_kind(CUDN):
        if change.action == DELETE:
            yield from _check_stays_a_localnet(change)
        elif change.action != KEEP and is_placed(change.resource):
            yield from _check_namespaces(change, plan, cluster)
    for change in plan.of_kind(ATTACHMENT):
        if change.wanted and is_placed(change.wanted):
            yield from _warn_of_edit(change, cluster)


def _check_stays_a_localnet(change: Change) -> Iterator[Finding]:
    if any(map(is_placed, change.network.of_kind(ATTACHMENT))):
        yield Finding("cudn-immutable", f"Network {change.network.name}: a localnet cannot change to a bridge")


def _check_namespaces(change: Change, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
    name = change.resource.name
    served = {namespace.name for namespace in namespaces_of(change.stored, cluster)} if change.stored else set()
    planned = {attachment.resource.key for attachment in plan.of_kind(ATTACHMENT)}
    taken = {*cluster.objects[ATTACHMENT], *planned}
    selected = {namespace.name for namespace in change.network.of_kind(NAMESPACE)}
    for namespace in sorted(selected - served):
        if namespace == "default" or namespace.startswith("openshift-"):
            yield Finding("localnet-in-system-namespace", f"Network {name} selects the namespace {namespace}")
        if f"{namespace}/{name}" in taken:
            message = f"Namespace {namespace} cannot join {name}: it has a {ATTACHMENT.name} of that name"
            yield Finding(
                "namespace-has-network",
                message,
                "Delete that NetworkAttachmentDefinition first, or give the network another name.",
            )


def check_exclusions(new_cudns: Iterable[Resource]) -> Iterator[Finding]:
    """Check only the networks that are being created, because an exclusion cannot be added later."""
    for cudn in filter(is_placed, new_cudns):
        block = topology_block(cudn.spec.get("network"))
        if not block.get("subnets") or block.get("excludeSubnets"):
            continue
        message = (
            f"Network {cudn.name} can assign any address of {', '.join(block['subnets'])} to a pod, including the "
            "router's"
        )
        yield Finding("localnet-excludes-nothing", message)


def _warn_of_edit(change: Change, cluster: Cluster) -> Iterator[Finding]:
    old, new = read_secondary(change.stored, cluster), read_secondary(change.wanted, cluster)
    if old and new and (old.anchor, old.mtu) != (new.anchor, new.mtu):
        vlan = f"VLAN {old.anchor.vlan}" if old.anchor.vlan else "no VLAN"
        message = f"Network {new.name}: running pods and VMs stay on {old.anchor.name} with {vlan} and MTU {old.mtu}"
        yield Finding("secondary-edit-needs-restart", message)
