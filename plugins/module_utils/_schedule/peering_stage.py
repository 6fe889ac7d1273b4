"""Passwords, FRRConfigurations and advertisements. OVN generates more from the last two, so their order matters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import filterfalse

from .._base.documents import dicts_at
from .._objects.advertisements import target_vrf
from .._objects.cluster import Cluster
from .._objects.frr import vrf_of
from .._objects.resources import ADVERTISEMENT, GENERATED_BY_LABEL, NODE, PEERING, SECRET, SESSION, ApiKind
from .._objects.stages import ADVERTISEMENTS, PASSWORDS, PEERINGS
from .._objects.status import Session
from .._objects.supplements import announces_pool, lacks_prefixes, originates
from .._plan.advertising import starts_advertising
from .._plan.changes import DELETE, KEEP, Change, Plan
from .._readiness.advertising import last_session_blockers, source_blockers
from .._readiness.bgp_policy import release_blockers, subnet_blockers
from .._readiness.blockers import Read
from .._readiness.sessions import served_sessions
from .object_stages import deleting, readiness_blockers, write_of, writing
from .steps import AwaitSessions, Batch, NoteSessions, Step, Wait


def peering_batches(changes: Sequence[Change], plan: Plan, cluster: Cluster) -> Iterator[Batch]:
    secrets = _of_kind(changes, SECRET)
    peerings = _of_kind(changes, PEERING)
    advertisements = [change for change in _of_kind(changes, ADVERTISEMENT) if not starts_advertising(change)]

    yield Batch(PEERINGS.title, tuple(_preparation(peerings, plan)))
    yield writing("Storing passwords", secrets, plan, cluster)
    yield deleting(ADVERTISEMENTS.removal_title, _withdrawn(changes, plan))
    yield deleting("Replacing peering", list(filter(_is_replaced, peerings)))
    # New configurations come before old ones go, so that no node is ever without a router.
    yield from _writing_peerings(peerings, plan, cluster)
    yield deleting("Removing old peering", list(filter(_is_dropped, peerings)))
    yield writing("Advertising", advertisements, plan, cluster)
    yield from _dropping_passwords(secrets)
    yield _awaiting_routing(peerings, advertisements, cluster)
    yield from _advertising_over_sessions(list(filter(starts_advertising, changes)), plan, cluster)


def _advertising_over_sessions(advertisements: list[Change], plan: Plan, cluster: Cluster) -> Iterator[Batch]:
    """Write the advertisements that end SNAT, once the sessions that carry their routes are up."""
    if not advertisements:
        return
    are_up = partial(source_blockers, [change.resource for change in advertisements])
    yield Batch(PEERINGS.title, (Wait("the BGP sessions to advertise over", are_up, (Read(SESSION),)),))
    if in_default_vrf := [change.resource for change in advertisements if not target_vrf(change.resource)]:
        one_is_up = partial(last_session_blockers, in_default_vrf)
        yield Batch(PEERINGS.title, (Wait("a BGP session on each node", one_is_up),))
    yield writing("Advertising", advertisements, plan, cluster)
    yield _awaiting_routing([], advertisements, cluster)


def retiring(plan: Plan) -> Iterator[Batch]:
    """Delete others' objects that an adoption replaces. Ours must be up first.

    A peering in the default VRF is known to be replaced only by the advertisement that selects it. So it goes before
    that, and the run after a killed one still finds all that is left.
    """
    peerings = _of_kind(plan.superseded, PEERING)
    yield deleting("Retiring the adopted peering", list(filter(_peers_in_default_vrf, peerings)))
    yield deleting("Retiring the adopted advertisements", _of_kind(plan.superseded, ADVERTISEMENT))
    yield deleting("Retiring the adopted peering", list(filterfalse(_peers_in_default_vrf, peerings)))


def _peers_in_default_vrf(change: Change) -> bool:
    routers = dicts_at(change.resource.spec, "bgp", "routers")
    return "" in map(vrf_of, routers)


def _of_kind(changes: Sequence[Change], kind: ApiKind) -> list[Change]:
    return [change for change in changes if change.resource.kind == kind]


def _preparation(peerings: list[Change], plan: Plan) -> Iterator[Step]:
    if plan.reset_sessions:
        yield NoteSessions(plan.reset_sessions)
    # Before the advertisement, so that no prefix is ever announced without its communities.
    wanted = [change for change in peerings if change.wanted]
    incomplete = [change.subject for change in wanted if lacks_prefixes(change.resource)]
    if incomplete:
        yield Wait("the nodes' subnets", partial(subnet_blockers, incomplete), (Read(NODE),))


def _withdrawn(changes: Sequence[Change], plan: Plan) -> list[Change]:
    """Return what a withdrawal deletes, in order. The routes would outlive an advertisement that went alone."""
    affected = [change for change in changes if change.network.identity in plan.withdrawals]
    originators = [change for change in affected if originates(change.resource)]
    return originators + _of_kind(affected, ADVERTISEMENT)


def _is_replaced(change: Change) -> bool:
    """Return whether it is deleted here to be created again.

    What originates a route has gone with its advertisement.
    """
    return change.recreate and not originates(change.resource)


def _is_dropped(change: Change) -> bool:
    return change.action == DELETE and not change.recreate


def _writing_peerings(peerings: list[Change], plan: Plan, cluster: Cluster) -> Iterator[Batch]:
    deleted_copies = [
        change.resource for change in plan.of_kind(PEERING) if GENERATED_BY_LABEL in change.resource.labels
    ]
    stuck_nodes = {node for copy in deleted_copies for node in cluster.targets(copy)}

    def follows_withdrawal(change: Change) -> bool:
        """A node that has changed rack refuses its new configurations until its stuck copy has gone."""
        meets_stuck_copy = bool(stuck_nodes) and not stuck_nodes.isdisjoint(cluster.targets(change.resource))
        return meets_stuck_copy or change.network.identity in plan.withdrawals

    yield writing(PEERINGS.title, list(filterfalse(follows_withdrawal, peerings)), plan, cluster)
    for change in peerings:
        is_written = change.wanted and change.action != KEEP
        if is_written and follows_withdrawal(change):
            yield Batch(PEERINGS.title, (write_of([change], follows_withdrawal=True),))


def _dropping_passwords(secrets: list[Change]) -> Iterator[Batch]:
    """Delete unused Secrets. This precedes the wait for sessions, because a later run would not look for them."""
    dropped = [change for change in secrets if change.action == DELETE]
    if not dropped:
        return
    released = partial(release_blockers, [change.resource.name for change in dropped])
    yield Batch(
        PASSWORDS.removal_title,
        (Wait("the generated FRRConfigurations to drop the passwords", released, (Read(PEERING),)),),
    )
    yield deleting(PASSWORDS.removal_title, dropped)


def _awaiting_routing(peerings: list[Change], advertisements: list[Change], cluster: Cluster) -> Batch:
    sessions: list[Session] = []
    for change in peerings:
        if change.wanted:
            sessions += served_sessions(change.network, [change.wanted], cluster)
    announcements = [change for change in peerings if announces_pool(change.resource)]
    wanted = [change for change in (*advertisements, *announcements) if change.wanted]
    if not (peerings or wanted):
        return Batch(PEERINGS.title, ())
    # Nodes are read for the subnets and VTEP addresses that OVN has noted since the plan.
    reads = (Read(ADVERTISEMENT), Read(NODE)) if wanted else ()
    accepted = Wait("the advertisements", partial(readiness_blockers, wanted), reads)
    return Batch(PEERINGS.title, (AwaitSessions(tuple(sessions), accepted),))
