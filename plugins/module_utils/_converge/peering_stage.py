"""FRRConfigurations and advertisements. OVN copies the one for the other, so their edits go together."""

from __future__ import annotations

from .._kube.client import ApiError
from .._objects.cluster import Cluster
from .._objects.resources import ADVERTISEMENT, FRR_STATE, NODE, PEERING, SECRET, SESSION, ApiKind, Resource
from .._objects.stages import ADVERTISEMENTS, PASSWORDS, PEERINGS
from .._objects.status import Session
from .._objects.supplements import lacks_prefixes, originates
from .._plan.bgp_policy import fill_prefixes, going_with_advertisements
from .._plan.changes import DELETE, KEEP, Change, Plan
from .._plan.peering_plan import bfd_switch
from .._readiness.bgp_policy import release_blockers, subnet_blockers
from .._readiness.blockers import Blocker, Persistence, Read
from .._readiness.object_types import object_blockers
from .._readiness.sessions import served_sessions
from .context import Context
from .object_stage import announce, delete_objects, write_objects
from .sessions import SessionWatch

_NO_MERGE = "invalid for node"  # in the webhook's refusal


def refuses_bfd_switch(context: Context, plan: Plan) -> bool:
    """Asks the webhook by a dry run. Any other refusal is for the plan's own dry runs to report."""
    peering = bfd_switch(plan, context.cluster)
    return peering is not None and _NO_MERGE in context.writer.refusal_of(peering, context.cluster)


def peer_and_advertise(context: Context, plan: Plan, changes: list[Change]) -> None:
    peerings, advertisements = _of_kind(changes, PEERING), _of_kind(changes, ADVERTISEMENT)
    if plan.reset_sessions:
        context.reader.refresh([Read(SESSION)])
    watch = SessionWatch(context, plan.reset_sessions)

    _await_node_subnets(context, peerings)
    write_objects(context, "Storing passwords", _of_kind(changes, SECRET))
    delete_objects(context, ADVERTISEMENTS.removal_title, going_with_advertisements(changes, plan))
    delete_objects(context, "Replacing peering", [change for change in peerings if _is_replaced(change)])
    # New configurations come before old ones go, so that no node is ever without a router.
    _write_peerings(context, plan, peerings)
    dropped = [change for change in peerings if change.action == DELETE and not change.recreate]
    delete_objects(context, "Removing old peering", dropped)
    write_objects(context, "Advertising", advertisements)
    _drop_passwords(context, _of_kind(changes, SECRET))
    _await_routing(context, watch, peerings, advertisements)


def retire_superseded(context: Context, plan: Plan) -> None:
    """Others' objects that an adoption replaces. Ours must be up first."""
    delete_objects(context, "Retiring the adopted advertisements", _of_kind(plan.superseded, ADVERTISEMENT))
    delete_objects(context, "Retiring the adopted peering", _of_kind(plan.superseded, PEERING))


def _of_kind(changes: list[Change], kind: ApiKind) -> list[Change]:
    return [change for change in changes if change.resource.kind == kind]


def _is_replaced(change: Change) -> bool:
    """What originates a route has gone with its advertisement."""
    return change.recreate and not originates(change.resource)


def _await_node_subnets(context: Context, peerings: list[Change]) -> None:
    """Before the advertisement, so that no prefix is ever announced without its communities."""
    if any(change.wanted and lacks_prefixes(change.wanted) for change in peerings):
        context.reader.refresh([Read(NODE)])
        context.waiter.wait_for(
            lambda: subnet_blockers([change.subject for change in peerings if change.wanted], context.cluster)
        )
        fill_prefixes(peerings, context.cluster)


def _drop_passwords(context: Context, secrets: list[Change]) -> None:
    """Before the sessions are awaited: once no configuration names a Secret, a later run does not look for it."""
    if dropped := [change for change in secrets if change.action == DELETE]:
        context.reader.refresh([Read(PEERING)])
        context.waiter.wait_for(lambda: release_blockers([change.resource.name for change in dropped], context.cluster))
        delete_objects(context, PASSWORDS.removal_title, dropped)


def _write_peerings(context: Context, plan: Plan, peerings: list[Change]) -> None:
    plain = [change for change in peerings if change.network.identity not in plan.withdrawals]
    write_objects(context, PEERINGS.title, plain)
    for change in peerings:
        if change.network.identity in plan.withdrawals and change.wanted and change.action != KEEP:
            announce(context, PEERINGS.title, [change])
            _write_after_withdrawal(context, change.wanted)


def _write_after_withdrawal(context: Context, peering: Resource) -> None:
    """The webhook's cache can hold the deleted copies a little longer than the API server does."""

    def attempt() -> list[Blocker]:
        try:
            context.writer.write(peering, context.cluster)
        except ApiError as error:
            if _NO_MERGE not in error.message:
                raise
            reads = (Read(PEERING, peering.key),)
            return [Blocker("frr-k8s to admit the peering", error.finding, reads, Persistence.SUSPECT)]
        return []

    context.waiter.wait_for(attempt)


def _await_routing(context: Context, watch: SessionWatch, peerings: list[Change], advertisements: list[Change]) -> None:
    if context.writer.changed and peerings:
        context.progress.say("Waiting for the advertisements and BGP sessions")
        context.reader.refresh([Read(ADVERTISEMENT), Read(SESSION), Read(FRR_STATE)])
    sessions = _sessions_of(peerings, context.cluster)
    wanted = [change for change in advertisements if change.wanted]
    if context.writer.changed and wanted:
        context.reader.refresh([Read(NODE)])  # for the subnets and VTEP addresses that OVN has noted since the plan
    watch.wait(
        sessions, lambda: [blocker for change in wanted for blocker in object_blockers(change.subject, context.cluster)]
    )


def _sessions_of(peerings: list[Change], cluster: Cluster) -> list[Session]:
    sessions = []
    for change in peerings:
        if change.wanted:
            sessions += served_sessions(change.network, [change.wanted], cluster)
    return sessions
