"""The modules that only read: network_info and cluster_info."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from .._base.documents import Json
from .._base.findings import Finding, RunError, refusal
from .._base.masking import secrets_in
from .._base.names import join_names
from .._base.progress import Progress
from .._base.result import Outcome, Result
from .._checks.cabling import verify_cabling
from .._checks.impact import Impact
from .._checks.network_faults import network_faults
from .._checks.next_boot import check_next_boot
from .._checks.nic_roles import with_roles_named
from .._checks.scope import check_scope
from .._checks.services import has_stored_pool, verify_services
from .._checks.status import Status, status
from .._checks.unknowns import assume_unknown, is_of_concern, unknown_networks
from .._kube.client import BRIEF_PATIENCE, Client
from .._kube.history import HistoryStore
from .._kube.reader import ClusterReader
from .._networks import preflight as checks
from .._networks.compiler import check_input, compile_networks
from .._networks.inventory import every_network, missing_companions, owned_networks, unexplained_sessions
from .._networks.registry import EVERY_API
from .._networks.request import Request
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import POLICY, SECRET, ApiKind
from .._output.health import health
from .._output.topology import layouts
from .._plan.bgp_policy import kinds_with_passwords
from .._plan.changes import Plan
from .._plan.planner import make_plan
from .busy_nodes import await_busy_nodes
from .recorded_goals import wanted_request
from .settings import probe_options, request_of, scope_of
from .sources import Source, reader_of
from .startup_taints import shown_taints, still_tainted, tainted_nodes

if TYPE_CHECKING:
    from .._probe.prober import Prober

# verify reports the difference itself. What its fix would interrupt is for the plan to say.
_EFFECTS_OF_A_WRITE = ("routes-withdrawn", "peering-changes-at-once", "change-has-riders")


def inspect(params: Json, source: Source, progress: Progress) -> Json:
    """Read the cluster once and report on it, without waiting."""
    request = request_of(params)
    findings = list(check_input(request))
    if any(finding.blocks(params["accept"]) for finding in findings):
        return refusal(findings)
    has_variables = not request.is_empty or params["only"]
    try:
        client = source.open(progress, BRIEF_PATIENCE)
        reader, requests = read_with_requests(request, has_variables, request.apis_to_read(), params, client, progress)
    except RunError as error:
        return refusal([*findings, *error.findings])
    cluster = reader.cluster
    cluster.scope = scope_of(params)
    findings += [*checks.platform(request, cluster), *check_scope(cluster.scope, cluster.nodes)]
    networks, compiled = compile_all(requests, cluster)
    findings += [*_look_at_passwords(reader, networks), *compiled]
    assume_unknown(networks, cluster)
    if not has_variables:
        as_stored = _undescribed(networks, cluster)
        networks += as_stored
        findings += [*unexplained_sessions(cluster), *check_unrecorded(as_stored)]
    if not cluster.is_snapshot:
        await_busy_nodes(networks, reader, progress)
        findings += _check_handlers_seen(reader, networks)
    plan = make_plan(networks, cluster, adopt=False, forgotten=request.forgotten(cluster))
    faults = network_faults(plan, cluster, is_verifying=True)
    impact = Impact(plan, cluster)
    unknown: set[tuple[str, str]] = set()
    if not has_variables:
        findings += checks.check_others(impact)
        faults = {**faults, **missing_companions(as_stored, cluster)}
        unknown = unknown_networks(cluster)
    seen = status(plan, cluster, params["accept"], faults, names_differences=True)
    findings += [finding for finding in seen.findings if finding.code not in _EFFECTS_OF_A_WRITE]
    findings += checks.check_fit(impact, is_verifying=True)
    findings += _check_cabling(request, impact, params["only"])
    findings += _check_services(reader, plan)
    if params["probe"]:
        from .._probe.prober import Prober

        findings += _probe_once(Prober(probe_options(params), client, progress, lambda: cluster), plan)
    if params["next_boot"]:
        findings += check_next_boot(plan, cluster)
    findings = [finding for finding in findings if is_of_concern(finding, cluster)] + reader.caveats()
    if params["startup_taint"]:
        findings += map(still_tainted, tainted_nodes(cluster, cluster.scope))
    findings = with_roles_named(findings, networks)
    excused = seen.excused | unknown
    result = Result(Outcome.PLANNED, findings, params["accept"], networks=seen.entries, excused=excused)
    return {
        **result.as_dict(),
        "cluster_id": cluster.uid,
        **shown_taints(cluster),
        **_for_files(params, plan, seen, cluster),
    }


def _for_files(params: Json, plan: Plan, seen: Status, cluster: Cluster) -> Json:
    """Return the keys that only the output files need, as far as they were asked for."""
    return {
        **({"layouts": layouts(plan, cluster)} if params["layouts"] else {}),
        **({"health": health(seen, cluster)} if params["health"] else {}),
    }


def read_with_requests(
    request: Request, has_variables: bool, apis: Collection[ApiKind], params: Json, client: Client, progress: Progress
) -> tuple[ClusterReader, list[Request]]:
    """Read the cluster, and return what to hold it against: the variables, or else each owner's record."""
    reader = reader_of(client, apis or EVERY_API, request.match_expressions())
    cluster = reader.read(params["frr_namespace"])
    if has_variables:
        return reader, [request]
    records = _records(request, cluster, client, params["namespace"], progress)
    if expressions := {expression for record in records for expression in record.match_expressions()}:
        reader = reader_of(client, EVERY_API, expressions)
        reader.read(params["frr_namespace"])
    return reader, records


def _check_cabling(request: Request, impact: Impact, only: object) -> Iterator[Finding]:
    """day2net_switches asks about all that is on the cables, whatever networks the variables name."""
    judges_others = not only and (request.is_empty or bool(request.switches))
    return verify_cabling(impact, request.switches_on(impact.cluster), judges_others)


def _check_services(reader: ClusterReader, plan: Plan) -> list[Finding]:
    try:
        if has_stored_pool(plan):
            reader.read_services()
    except RunError as error:
        return list(error.findings)
    return list(verify_services(plan, reader.cluster))


def _check_handlers_seen(reader: ClusterReader, networks: list[Network]) -> Iterator[Finding]:
    if not reader.sees_handlers and any(network.of_kind(POLICY) for network in networks):
        yield Finding("handlers-not-checked", "The run could not check whether the nmstate handlers are running")


def _undescribed(networks: list[Network], cluster: Cluster) -> list[Network]:
    described = {network.identity for network in networks}
    return [network for network in every_network(cluster) if not network.owner or network.identity not in described]


def _records(given: Request, cluster: Cluster, client: Client, namespace: str, progress: Progress) -> list[Request]:
    """Returns what each owner's last run set out for, as far as that can be read."""
    records = []
    for owner in sorted({given.owner, *(network.owner for network in owned_networks(cluster))}):
        record = HistoryStore(client.with_patience(BRIEF_PATIENCE), namespace, owner).read()
        if record.is_usable:
            progress.secrets |= secrets_in(record.wanted().variables)
            records.append(wanted_request(record, replace(given, owner=owner)))
    return records


def compile_all(requests: list[Request], cluster: Cluster) -> tuple[list[Network], list[Finding]]:
    networks: list[Network] = []
    findings: list[Finding] = []
    for request in requests:
        compiled, found = compile_networks(request, cluster)
        networks += compiled
        findings += found
    return networks, findings


def check_unrecorded(as_stored: list[Network]) -> Iterator[Finding]:
    if names := [network.name for network in as_stored if network.owner]:
        yield Finding(
            "history-not-read",
            f"No revision was read for {join_names(names)}, so only the objects that still exist are checked",
        )


def _look_at_passwords(reader: ClusterReader, networks: list[Network]) -> list[Finding]:
    """Compare the passwords if they are readable.

    The role for verify reads no Secret, so unreadable ones are dropped from the networks.
    """
    try:
        reader.read_passwords(kinds_with_passwords(networks, reader.cluster))
    except RunError as error:
        return list(error.findings)
    if SECRET not in reader.cluster.forbidden_kinds:
        return []
    unseen = [network for network in networks if network.of_kind(SECRET)]
    for network in unseen:
        network.resources = [resource for resource in network.resources if resource.kind != SECRET]
    return [Finding("password-not-checked", f"The passwords of {network.name} were not compared") for network in unseen]


def _probe_once(prober: Prober, plan: Plan) -> list[Finding]:
    """Run the probes once. Changes that are not applied yet cannot be probed."""
    in_place = replace(plan, changes=tuple(change for change in plan.changes if change.stored))
    try:
        return prober.look(prober.targets(in_place))
    except RunError as error:
        return list(error.findings)
    finally:
        prober.close()
