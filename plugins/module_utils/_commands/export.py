"""The module export: variables where they keep an object as it is, and whole objects for the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._base.documents import Json
from .._base.findings import Finding, RunError, refusal
from .._base.masking import MASK, secrets_in
from .._base.progress import Progress
from .._base.result import Outcome, Result
from .._checks.status import status
from .._checks.unknowns import assume_unknown
from .._kube.client import BRIEF_PATIENCE
from .._networks.compiler import check_input, compile_networks
from .._networks.export.exporter import Proposal, propose
from .._networks.export.secrets import with_secrets_masked
from .._networks.inventory import every_network
from .._networks.registry import EVERY_API
from .._networks.request import Request
from .._objects.cluster import Cluster
from .._objects.compare import same_spec
from .._objects.network import identity_of
from .._objects.resources import EGRESS_IP
from .._plan.changes import RETRY
from .._plan.planner import make_plan
from .._readiness.blockers import Read
from .export_trial import Trial, read_request
from .options import MODULES
from .sources import Source, reader_of


def export(params: Json, source: Source, progress: Progress) -> Json:
    try:
        reader = reader_of(source.open(progress, BRIEF_PATIENCE), EVERY_API)
        cluster = reader.read(params["frr_namespace"])
        reader.refresh([Read(EGRESS_IP)])  # a read takes these only where some may be ours
    except RunError as error:
        return refusal(error.findings)
    proposal = _lossless_proposal(cluster, params["owner"])
    exported = {**proposal.variables, **proposal.whole_objects}
    progress.secrets |= secrets_in(exported)
    variables = with_secrets_masked(exported)
    findings = [*proposal.findings, *_check_export(variables, params["owner"], cluster)]
    findings += [replace(caveat, predates_run=True) for caveat in reader.caveats()]  # an export needs no node's state
    report = Result(Outcome.PLANNED, findings).as_dict()
    owner = {"owner": params["owner"]} if params["owner"] != MODULES["network"]["owner"].default else {}
    networks = _exported_networks(cluster, params["owner"])
    return {**report, "msg": "The cluster was read", "networks": networks, "variables": {**owner, **variables}}


def _lossless_proposal(cluster: Cluster, owner: str) -> Proposal:
    """Withhold objects from the variables until none loses anything.

    One that is withheld can take others with it, as a tenant's peering does the tenant.
    """
    trial = Trial(cluster, owner)
    withheld: dict[str, str] = {}
    while True:
        proposal = propose(cluster, owner, withheld)
        objections = trial.objections(proposal.variables, proposal.adopted)
        if not objections:
            return proposal
        withheld.update(objections)


def _exported_networks(cluster: Cluster, owner: str) -> list[Json]:
    """Return the state of the owner's networks and of the objects that have no owner, as they are stored."""
    networks = [network for network in every_network(cluster) if network.owner in (owner, "")]
    assume_unknown(networks, cluster)
    return status(make_plan(networks, cluster, adopt=False), cluster, ()).entries


def _check_export(variables: Json, owner: str, cluster: Cluster) -> list[Finding]:
    """Validate and plan the exported variables as a user's would be, so that applying them brings no surprise."""
    try:
        request = read_request(variables, owner)
        problems = [finding for finding in check_input(request) if finding.blocks(())]
    except RunError as error:
        problems = list(error.findings)
    notes = [
        Finding("not-exported", f"The variables need a correction: {problem.message}", problem.fix)
        for problem in problems
    ]
    if MASK in str(variables):
        notes.append(Finding("not-exported", f"A secret was not exported; the variables have {MASK} in its place"))
    if not problems and not request.match_expressions():
        notes += _check_round_trip(replace(request, adopt=False), cluster)
    return notes


def _check_round_trip(request: Request, cluster: Cluster) -> Iterator[Finding]:
    """The owner's own objects cannot come out whole, and a whole object has no other form to try."""
    networks, _findings = compile_networks(request, cluster)
    for change in make_plan(networks, cluster, adopt=True).writes():
        if not change.stored:
            continue
        is_ours = identity_of(change.stored)[0] == request.owner
        is_given = change.network.handling.is_given and change.action != RETRY
        if is_ours or (is_given and not same_spec(change.resource, change.stored)):
            message = f"Applying the exported variables would {change.action} {change.resource.title}"
            yield Finding("not-exported", message)
