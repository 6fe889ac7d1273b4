"""Carries a plan out, stage by stage. Removal runs the stages backwards."""

from __future__ import annotations

from .._model.resources import ADVERTISEMENT, CUDN, FRR_STATE, NAMESPACE, PEERING, POLICY, SESSION, Kind, Resource
from .._plan.changes import DELETE, KEEP, Change, Plan
from .._plan.gaps import Gap, Outlook, Read
from .._plan.health import is_served
from .._plan.tenant_readiness import advertisement_gaps, deletion_gaps, expected_sessions, network_gaps, withdrawal_gaps
from .._report.findings import some
from .client import ApiError
from .context import Context
from .node_stage import change_nodes
from .sessions import SessionWatch


def converge(context: Context, plan: Plan) -> None:
    going = [change for change in plan.changes if change.network.absent]
    staying = [change for change in plan.changes if not change.network.absent]

    _withdraw(context, _of(going, ADVERTISEMENT))
    _delete(context, "Removing peering", _of(going, PEERING))
    change_nodes(context, "Removing uplinks", [change for change in _of(going, POLICY) if change.network.is_tenant])
    _delete(context, "Removing networks", _of(going, CUDN))

    change_nodes(context, "Host networks", [change for change in plan.of_kind(POLICY) if not change.network.is_tenant])
    _write(context, "Namespaces and networks", _of(staying, NAMESPACE) + _of(staying, CUDN))
    cudns = _of(staying, CUDN)
    context.waiter.wait_for(lambda: [gap for change in cudns for gap in network_gaps(change, context.cluster)])
    change_nodes(context, "Uplinks", [change for change in _of(staying, POLICY) if change.network.is_tenant])
    _peer_and_advertise(context, plan, _of(staying, PEERING), _of(staying, ADVERTISEMENT))


def _of(changes: list[Change], kind: Kind) -> list[Change]:
    return [change for change in changes if change.resource.kind == kind]


def _announce(context: Context, title: str, changes: list[Change]) -> None:
    if changes:
        context.progress.say(f"{title}: {some(change.network.name for change in changes)}")


def _write(context: Context, title: str, changes: list[Change]) -> None:
    writes = [change for change in changes if change.wanted and (change.action != KEEP or change.recreate)]
    _announce(context, title, writes)
    for change in writes:
        context.writer.write(change.resource, context.cluster)


def _delete(context: Context, title: str, changes: list[Change]) -> None:
    _announce(context, title, changes)
    for change in changes:
        context.writer.delete(change.resource, context.cluster)
    context.reader.refresh(Read(change.resource.kind, change.resource.key) for change in changes)
    context.waiter.wait_for(lambda: [gap for each in changes for gap in deletion_gaps(each.resource, context.cluster)])


def _withdraw(context: Context, advertisements: list[Change]) -> None:
    _delete(context, "Withdrawing routes", [change for change in advertisements if change.stored])
    if advertisements:
        context.reader.refresh([Read(PEERING)])
    names = [change.resource.name for change in advertisements]
    context.waiter.wait_for(lambda: [gap for name in names for gap in withdrawal_gaps(name, context.cluster)])


def _peer_and_advertise(context: Context, plan: Plan, peerings: list[Change], advertisements: list[Change]) -> None:
    if plan.reset_sessions:
        context.reader.refresh([Read(SESSION)])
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
        context.reader.refresh([Read(ADVERTISEMENT), Read(SESSION), Read(FRR_STATE)])
    sessions = [
        session
        for change in peerings
        if change.wanted
        for session in expected_sessions([change.wanted], context.cluster)
        if is_served(change.network, session.node, context.cluster)
    ]
    wanted = [change.wanted for change in advertisements if change.wanted]
    watch.wait(sessions, lambda: [gap for each in wanted for gap in advertisement_gaps(each, context.cluster)])


def _write_after_withdrawal(context: Context, peering: Resource) -> None:
    """The webhook's cache can hold the deleted copies a little longer than the API server does."""

    def attempt() -> list[Gap]:
        try:
            context.writer.write(peering, context.cluster)
        except ApiError as error:
            if "invalid for node" not in error.message:
                raise
            return [Gap("frr-k8s to admit the peering", error.finding, (Read(PEERING, peering.key),), Outlook.SUSPECT)]
        return []

    context.waiter.wait_for(attempt)
