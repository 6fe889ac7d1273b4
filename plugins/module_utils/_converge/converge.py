"""Carries a plan out, stage by stage. Removal runs the stages backwards."""

from __future__ import annotations

from collections.abc import Callable

from .._base.names import join_names
from .._kube.client import ApiError
from .._objects import resources as kinds
from .._objects.resources import ApiKind, Resource
from .._objects.stages import UNDERLAYS, UPLINKS, Stage
from .._plan.blockers import Blocker, Persistence, Read
from .._plan.changes import DELETE, KEEP, Change, Plan
from .._plan.health import is_served
from .._plan.other_readiness import definition_blockers, vtep_blockers
from .._plan.tenant_readiness import (
    advertisement_blockers,
    deletion_blockers,
    expected_sessions,
    network_blockers,
    withdrawal_blockers,
)
from .context import Context
from .node_stage import change_nodes
from .sessions import SessionWatch
from .waiting import Task


def converge(context: Context, plan: Plan) -> None:
    going = [change for change in plan.changes if change.network.absent]
    staying = [change for change in plan.changes if not change.network.absent]
    attachments = plan.of_kind(kinds.ATTACHMENT) + plan.of_kind(kinds.ADDITIONAL_NETWORK)

    _delete(context, "Removing pod VRFs", [change for change in attachments if change.action == DELETE])
    _withdraw(context, _of(going, kinds.ADVERTISEMENT))
    _delete(context, "Removing peering", _of(going, kinds.PEERING))
    change_nodes(context, plan, "Removing uplinks", _of(going, kinds.POLICY, UPLINKS))
    _delete(context, "Removing networks", _of(going, kinds.CUDN))
    _delete(context, "Removing the VTEP", _of(going, kinds.VTEP))
    change_nodes(context, plan, "Removing the underlay", _of(going, kinds.POLICY, UNDERLAYS))

    hosts = [change for change in plan.of_kind(kinds.POLICY) if not change.network.has_uplinks]
    change_nodes(context, plan, "Host networks", hosts)
    change_nodes(context, plan, "Underlay", _of(staying, kinds.POLICY, UNDERLAYS))
    _write(context, "VTEP", _of(staying, kinds.VTEP))
    _await(context, _of(staying, kinds.VTEP), lambda change: vtep_blockers(change.resource.name, context.cluster))
    _write(context, "Namespaces and networks", _of(staying, kinds.NAMESPACE) + _of(staying, kinds.CUDN))
    # An EVPN network is accepted only with its advertisement, which needs the network: both first, then the wait.
    over_evpn = [change for change in _of(staying, kinds.CUDN) if change.network.handling.awaits_transport]
    others = [change for change in _of(staying, kinds.CUDN) if not change.network.handling.awaits_transport]
    _await(context, others, lambda change: network_blockers(change, context.cluster))
    change_nodes(context, plan, "Uplinks", _of(staying, kinds.POLICY, UPLINKS))
    _peer_and_advertise(context, plan, _of(staying, kinds.PEERING), _of(staying, kinds.ADVERTISEMENT))
    _await(context, over_evpn, lambda change: network_blockers(change, context.cluster))
    _withdraw(context, _of(plan.superseded, kinds.ADVERTISEMENT), "Retiring the adopted advertisements")
    _delete(context, "Retiring the adopted peering", _of(plan.superseded, kinds.PEERING))

    _write(context, "Pod VRFs", attachments)
    entries = [change.wanted for change in _of(staying, kinds.ADDITIONAL_NETWORK) if change.action != KEEP]
    context.waiter.run(_await_definition(context, entry) for entry in entries if entry)
    context.pass_probes(plan)


def _of(changes: list[Change], kind: ApiKind, stage: Stage | None = None) -> list[Change]:
    return [each for each in changes if each.resource.kind == kind and stage in (None, each.network.stage_of(kind))]


def _announce(context: Context, title: str, changes: list[Change]) -> None:
    if changes:
        context.progress.say(f"{title}: {join_names(change.network.name for change in changes)}")


def _await(context: Context, changes: list[Change], gaps_of: Callable[[Change], list[Blocker]]) -> None:
    if context.writer.changed:
        context.reader.refresh(Read(change.resource.kind, change.resource.key) for change in changes)
    context.waiter.wait_for(lambda: [blocker for change in changes for blocker in gaps_of(change)])


def _await_definition(context: Context, entry: Resource) -> Task:
    """The operator resyncs only every three minutes, so a definition that is late ends as a warning."""
    yield from context.waiter.until(lambda: definition_blockers(entry, context.cluster))


def _write(context: Context, title: str, changes: list[Change]) -> None:
    writes = [change for change in changes if change.wanted and (change.action != KEEP or change.recreate)]
    _announce(context, title, writes)
    for resource in {change.resource.path: change.resource for change in writes}.values():
        context.writer.write(resource, context.cluster)


def _delete(context: Context, title: str, changes: list[Change]) -> None:
    _announce(context, title, changes)
    for change in changes:
        context.writer.delete(change.resource, context.cluster)
    real = [change for change in changes if change.resource.kind != kinds.ADDITIONAL_NETWORK]
    _await(context, real, lambda change: deletion_blockers(change.resource, context.cluster))


def _withdraw(context: Context, advertisements: list[Change], title: str = "Withdrawing routes") -> None:
    _delete(context, title, [change for change in advertisements if change.stored])
    if advertisements:
        context.reader.refresh([Read(kinds.PEERING)])
    names = [change.resource.name for change in advertisements]
    context.waiter.wait_for(
        lambda: [blocker for name in names for blocker in withdrawal_blockers(name, context.cluster)]
    )


def _peer_and_advertise(context: Context, plan: Plan, peerings: list[Change], advertisements: list[Change]) -> None:
    if plan.reset_sessions:
        context.reader.refresh([Read(kinds.SESSION)])
    watch = SessionWatch(context, plan.reset_sessions)
    _withdraw(context, [change for change in advertisements if change.network.identity in plan.withdrawals])
    _delete(context, "Replacing peering", [change for change in peerings if change.recreate])
    # New configurations come before old ones go, so that no node is ever without a router.
    _write(context, "Peering", [change for change in peerings if change.network.identity not in plan.withdrawals])
    for change in peerings:
        if change.network.identity in plan.withdrawals and change.wanted and change.action != KEEP:
            _announce(context, "Peering", [change])
            _write_after_withdrawal(context, change.wanted)
    _delete(context, "Removing old peering", [each for each in peerings if each.action == DELETE and not each.recreate])
    _write(context, "Advertising", advertisements)

    if context.writer.changed and peerings:
        context.progress.say("Waiting for the advertisements and BGP sessions")
        context.reader.refresh([Read(kinds.ADVERTISEMENT), Read(kinds.SESSION), Read(kinds.FRR_STATE)])
    sessions = [
        session
        for change in peerings
        if change.wanted
        for session in expected_sessions([change.wanted], context.cluster)
        if is_served(change.network, session.node, context.cluster)
    ]
    wanted = [change.wanted for change in advertisements if change.wanted]
    watch.wait(
        sessions, lambda: [blocker for each in wanted for blocker in advertisement_blockers(each, context.cluster)]
    )


def _write_after_withdrawal(context: Context, peering: Resource) -> None:
    """The webhook's cache can hold the deleted copies a little longer than the API server does."""

    def attempt() -> list[Blocker]:
        try:
            context.writer.write(peering, context.cluster)
        except ApiError as error:
            if "invalid for node" not in error.message:
                raise
            return [
                Blocker(
                    "frr-k8s to admit the peering",
                    error.finding,
                    (Read(kinds.PEERING, peering.key),),
                    Persistence.SUSPECT,
                )
            ]
        return []

    context.waiter.wait_for(attempt)
