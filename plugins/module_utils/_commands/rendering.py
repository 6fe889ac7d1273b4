"""Variables to manifests with no cluster, for a GitOps tool to apply."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._base.names import natural
from .._networks.compiler import check_input, compile_networks
from .._nmstate.route import Naming, naming_for
from .._nmstate.state import read_desired
from .._objects import resources as kinds
from .._objects.cluster import Cluster
from .._objects.network import Network, identity_of
from .._objects.nodes import Node, read_version
from .._objects.resources import HOSTNAME_LABEL, POLICY, Resource, desired_of
from .._objects.route_tables import with_tables
from .._schema import bonds
from .settings import request_of

_WAVE = "argocd.argoproj.io/sync-wave"
# A file that is renamed or dropped must not take a tenant's workloads with it.
_NEVER_PRUNED = {
    "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
    "kustomize.toolkit.fluxcd.io/prune": "disabled",
}
_NEEDS_A_CLUSTER = ("master-not-checked", "underlay-missing", "operator-missing", "network-not-in-variables")


def render(params: Json, earlier: Iterable[Json]) -> tuple[dict[str, list[Json]], list[Finding]]:
    """The manifests of each network, by a name for its file, and the warnings. `earlier` is the address record."""
    request = request_of(params)
    findings = list(check_input(request))
    findings += [
        Finding("cannot-be-rendered", f"match ({each}) needs the nodes' state") for each in request.match_expressions()
    ]
    if params["nmstate_version"] and not read_version(params["nmstate_version"]):
        message = f'nmstate_version: "{params["nmstate_version"]}" is not a version'
        findings.append(Finding("invalid-value", message, "Give three numbers, such as 2.2.55."))
    _refuse(findings, params)
    cluster = _cluster(params, earlier)
    networks, compiled = compile_networks(request, cluster)
    findings += [each for each in compiled if each.code not in _NEEDS_A_CLUSTER]
    networks = [network for network in networks if not network.absent]
    for network in networks:
        findings += _place_routes(network, params["nmstate_version"], cluster)
        # A departed node's policy is the record of its addresses.
        departed = [
            each
            for each in cluster.all(POLICY)
            if identity_of(each) == network.identity and each.node not in ("", *cluster.nodes)
        ]
        network.resources += [] if params["prune"] else departed
        findings += _check(network)
    findings += _check_dropped(networks, cluster)
    _refuse(findings, params)

    files: dict[str, list[Json]] = {}
    seen: set[str] = set()
    for network in networks:
        fresh = [_with_wave(network, each) for each in network.resources if each.path not in seen]
        seen.update(each.path for each in fresh)
        fresh.sort(key=lambda each: (int(each.annotations[_WAVE]), natural(each.key)))
        files[f"{network.kind}-{network.name}"] = [each.manifest() for each in fresh]
    return dict(sorted(files.items())), findings


def _refuse(findings: list[Finding], params: Json) -> None:
    if any(finding.blocks(params["accept"]) for finding in findings):
        raise RunError(*findings)


def _cluster(params: Json, earlier: Iterable[Json]) -> Cluster:
    given: Mapping[str, Json] = params["nodes"]
    nodes = {name: Node(name, {HOSTNAME_LABEL: name, **given[name]}) for name in sorted(given, key=natural)}
    for node in nodes.values():
        node.nmstate_version = read_version(params["nmstate_version"])
    cluster = Cluster(nodes=nodes, frr_namespace=params["frr_namespace"] or "openshift-frr-k8s")
    policies = (Resource.read(POLICY, each) for each in earlier if each.get("kind") == POLICY.name)
    cluster.objects[POLICY] = {policy.name: policy for policy in policies}
    return cluster


def _place_routes(network: Network, nmstate_version: str | None, cluster: Cluster) -> list[Finding]:
    placed = [with_tables(each, cluster.nodes) if each.kind == POLICY else each for each in network.resources]
    if placed == network.resources:
        return []
    if not nmstate_version:
        return [Finding("route-table-unknown", f"The static routes of {network.name} name no table")]
    if naming_for(read_version(nmstate_version)) == Naming.NUMBER:
        message = f"With nmstate {nmstate_version}, the static routes of {network.name} need each node's table number"
        return [Finding("cannot-be-rendered", message, "Use the playbook apply, or have the peers send these routes.")]
    network.resources = placed
    return []


def _check(network: Network) -> Iterator[Finding]:
    for entry in network.of_kind(kinds.ADDITIONAL_NETWORK):
        yield Finding("cannot-be-rendered", f"{entry.title} is part of the network operator's own object")
    for policy in network.of_kind(POLICY):
        for link in (each for each in read_desired(desired_of(policy)).links() if each.mode in bonds.MODES):
            for problem, fix in bonds.policy_problems(str(link.mode), link.options, link.ports or (), bool(link.mac)):
                yield Finding("bond-option-invalid", f"{network.name}: on {link.name}, {problem}", fix, policy.node)


def _check_dropped(networks: list[Network], cluster: Cluster) -> Iterator[Finding]:
    def made(policies: Iterable[Resource]) -> set[tuple[str, str]]:
        links = (
            (each, link) for each in policies for link in read_desired(desired_of(each)).links() if link.is_defined
        )
        return {(node, link.name) for policy, link in links for node in cluster.targets(policy)}

    wanted = made(policy for network in networks for policy in network.of_kind(POLICY))
    for node, name in sorted(made(cluster.all(POLICY)) - wanted):
        fix = "Remove it with the playbook apply or remove, or by a policy that marks it absent."
        yield Finding("setting-stays", f"{name} leaves the manifests, and stays on the node", fix, node)


def _with_wave(network: Network, resource: Resource) -> Resource:
    wave = network.stage_of(resource.kind).sync_wave
    kept = _NEVER_PRUNED if resource.kind in (kinds.NAMESPACE, kinds.CUDN) else {}
    return replace(resource, annotations={**resource.annotations, **kept, _WAVE: str(wave)})
