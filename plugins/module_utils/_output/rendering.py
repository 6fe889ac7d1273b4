"""Networks to manifests with no cluster, for a GitOps tool to apply."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .._base.documents import Json, dig
from .._base.findings import Finding, RunError
from .._base.names import natural
from .._checks.advertising import check_rendered_advertising
from .._checks.nic_roles import with_roles_named
from .._checks.router_asns import check_router_asns
from .._layouts.bundles import BUNDLE, bundle_of, pack, role_of
from .._layouts.storage import note_all_stored
from .._layouts.uplink_labels import SET, selecting_label
from .._networks.base import Definition
from .._networks.compiler import check_input, compile_networks
from .._networks.rendered_routes import check_given_routes, with_earlier_routes_removed
from .._networks.request import Request
from .._nmstate.links.bond import option_problems
from .._nmstate.state import read_desired
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.network import Network, identity_of
from .._objects.nodes import Node, read_version
from .._objects.observed import observe
from .._objects.resources import (
    ADDITIONAL_NETWORK,
    ADDRESS_POOL,
    ADVERTISEMENT,
    ATTACHMENT,
    CUDN,
    HOSTNAME_LABEL,
    KIND_LABEL,
    NAMESPACE,
    PEERING,
    POLICY,
    SECRET,
    UDN,
    ApiKind,
    Resource,
    desired_of,
)
from .._objects.secondary import NAMESPACE_SELECTOR_FACT, is_placed
from .._objects.supplements import announces_pool, lacks_prefixes
from .._plan.static_routes import check_holding, check_moved
from .._readiness.object_types.registry import empty_cluster
from .._schedule.controls import Controls
from .._schedule.handler_load import check_rendered_load
from .._schedule.sync_waves import WAVE_ANNOTATION, Waves
from .._schema import bonds

# A file that is renamed or dropped must not take a tenant's workloads with it.
_NEVER_PRUNED = {
    "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
    "kustomize.toolkit.fluxcd.io/prune": "disabled",
}
_NEEDS_A_CLUSTER = ("master-not-checked", "underlay-missing", "operator-missing", "network-not-in-variables")


@dataclass(frozen=True)
class Site:
    """The facts that a render is given instead of a cluster."""

    nodes: Mapping[str, Mapping[str, str]]  # each node's labels
    nmstate_version: str | None
    frr_namespace: str | None
    earlier: Sequence[Json]  # the last render's manifests, which are the address record
    kept: Sequence[Json] = ()  # the earlier manifests that stay as they are

    def as_cluster(self) -> Cluster:
        version = read_version(self.nmstate_version)
        cluster = empty_cluster()
        cluster.frr_namespace = self.frr_namespace or frr.OPENSHIFT_NAMESPACE
        for name in sorted(self.nodes, key=natural):
            cluster.nodes[name] = Node(name, {HOSTNAME_LABEL: name, **self.nodes[name]}, nmstate_version=version)
        note_all_stored(POLICY, _of_kind(POLICY, self.earlier), cluster)
        note_all_stored(PEERING, _of_kind(PEERING, self.earlier), cluster)
        # A network of OVN's keeps its form, and a localnet's MTU must not follow its link.
        for kind in (CUDN, UDN, ATTACHMENT):
            earlier = [observe(resource, cluster) for resource in _of_kind(kind, self.earlier) if is_placed(resource)]
            of_ovn = [network.resource for network in earlier if network.is_localnet or network.is_overlay]
            cluster.objects[kind] = {resource.key: resource for resource in of_ovn}
        return cluster


def _of_kind(kind: ApiKind, manifests: Iterable[Json]) -> list[Resource]:
    return [Resource.read(kind, manifest) for manifest in manifests if manifest.get("kind") == kind.name]


def is_unlisted(manifests: list[Json], request: Request) -> bool:
    """Return whether the variables are silent on the kind of an earlier file, as when one of theirs is forgotten."""
    kinds = {dig(manifest, "metadata", "labels", KIND_LABEL) for manifest in manifests} - {None, BUNDLE}
    return bool(kinds) and kinds.isdisjoint(_listed_kinds(request))


def _listed_kinds(request: Request) -> set[str]:
    return {definition.kind.label for definition in request.definitions if _is_a_list(definition)}


def _unlisted_members(request: Request, cluster: Cluster) -> list[Resource]:
    """Return the bundle members of unlisted networks. They stay in their bundles, as a file of their own would stay."""
    listed = _listed_kinds(request)
    return [policy for policy in cluster.all(POLICY) if bundle_of(policy) and identity_of(policy)[1] not in listed]


def _is_a_list(definition: Definition[Any]) -> bool:
    return bool(definition.entries) or definition.kind.handling.is_given or definition.kind.can_prune(definition)


def render_networks(
    request: Request, site: Site, batching: Controls | None
) -> tuple[dict[str, list[Json]], list[Finding]]:
    """Return the manifests of each network, by a name for its file, and the warnings."""
    findings = [*check_input(request), *_check_site(request, site)]
    _stop_if_blocked(findings, request)

    cluster = site.as_cluster()
    networks, compiled = compile_networks(request, cluster)
    findings += [finding for finding in compiled if finding.code not in _NEEDS_A_CLUSTER]
    networks = [network for network in networks if not (network.absent or network.only_on)]
    forgotten = request.forgotten(cluster)
    for network in networks:
        network.resources = [with_earlier_routes_removed(resource, cluster) for resource in network.resources]
        departed = _objects_of_deleted_nodes(network, cluster)
        network.resources += [resource for resource in departed if resource.node not in forgotten]
        findings += [*_check_network(network), *_check_bgp_policy(network), *check_moved(network, cluster)]
        for configuration in network.of_kind(PEERING):
            findings += check_holding(configuration, cluster.stored(configuration))
    findings += check_given_routes(networks, read_version(site.nmstate_version), cluster)
    advertised = {advertisement.name for advertisement in _of_kind(ADVERTISEMENT, site.earlier)}
    findings += check_rendered_advertising(networks, advertised, cluster)
    findings += check_router_asns(networks, cluster)
    staying = _unlisted_members(request, cluster)
    kept = [*_of_kind(POLICY, site.kept), *staying]
    policies = [policy for network in networks for policy in network.of_kind(POLICY)] + kept
    findings += [*_check_dropped(policies, cluster), *check_rendered_load(policies, cluster)]
    waves = Waves(networks, kept, cluster, batching)
    findings = with_roles_named([*findings, *waves.check()], networks)
    _stop_if_blocked(findings, request)
    files = {**_files(networks, site.kept, waves), **_bundle_files(networks, staying, waves)}
    return dict(sorted(files.items())), findings


def _stop_if_blocked(findings: list[Finding], request: Request) -> None:
    if any(finding.blocks(request.accept) for finding in findings):
        raise RunError(*findings)


def _check_site(request: Request, site: Site) -> Iterator[Finding]:
    for expression in sorted(request.match_expressions()):
        yield Finding("cannot-be-rendered", f"match ({expression}) needs the nodes' state")
    if site.nmstate_version and not read_version(site.nmstate_version):
        message = f'nmstate_version: "{site.nmstate_version}" is not a version'
        yield Finding("invalid-value", message, "Give three numbers, such as 2.2.55.")


def _objects_of_deleted_nodes(network: Network, cluster: Cluster) -> list[Resource]:
    """Return the objects of deleted nodes.

    The policies record their addresses, and a node that returns needs its static routes too.
    """
    return [
        resource
        for resource in (*cluster.all(POLICY), *cluster.all(PEERING))
        if identity_of(resource) == network.identity and resource.node and resource.node not in cluster.nodes
    ]


def _check_network(network: Network) -> Iterator[Finding]:
    if NAMESPACE_SELECTOR_FACT in network.facts:
        message = f"The namespace_selector of {network.name} needs the cluster's namespaces, for an object in each"
        yield Finding("cannot-be-rendered", message, "List the namespaces, or use the playbook apply.")
    for entry in network.of_kind(ADDITIONAL_NETWORK):
        yield Finding("cannot-be-rendered", f"{entry.title} is part of the network operator's own object")
    for policy in network.of_kind(POLICY):
        if gate := selecting_label(policy):
            yield Finding(
                "nodes-not-labelled",
                f"A shared uplink of {network.name} is applied only on nodes with the label {gate}={SET}",
            )
        for link in read_desired(desired_of(policy)).links():
            if link.mode not in bonds.MODES:
                continue
            for problem in option_problems(str(link.mode), link, link.ports or ()):
                yield Finding(problem.code, f"{network.name}: {problem.text}", problem.fix, policy.node)


def _check_bgp_policy(network: Network) -> Iterator[Finding]:
    if network.of_kind(SECRET):
        fix = "Create the Secret with your own secrets tool, and give its name as password_secret."
        yield Finding(
            "cannot-be-rendered", f"The password of {network.name} would be written to the files in clear text", fix
        )
    if network.of_kind(ADDRESS_POOL) and not any(map(announces_pool, network.resources)):
        message = f"The pool of {network.name} needs the AS number and the nodes of its underlay"
        yield Finding(
            "cannot-be-rendered", message, "Describe the underlay in the variables, or use the playbook apply."
        )
    if any(map(lacks_prefixes, network.resources)):
        message = f"The communities of {network.name} need the subnet that OVN-Kubernetes gives each node"
        yield Finding("cannot-be-rendered", message, "Use the playbook apply, or a Layer2 network.")


def _check_dropped(policies: list[Resource], cluster: Cluster) -> Iterator[Finding]:
    for node, name in sorted(_links_made(cluster.all(POLICY), cluster) - _links_made(policies, cluster)):
        fix = "Remove the setting with the playbook apply or remove, or with a policy that marks it absent."
        yield Finding("setting-stays", f"{name} is removed from the manifests, but stays on the node", fix, node)


def _links_made(policies: list[Resource], cluster: Cluster) -> set[tuple[str, str]]:
    """Return the interfaces that the policies create, each as its node and its name."""
    return {
        (node, link.name)
        for policy in policies
        for link in read_desired(desired_of(policy)).links()
        if link.is_defined
        for node in cluster.targets(policy)
    }


def _files(networks: list[Network], kept: Sequence[Json], waves: Waves) -> dict[str, list[Json]]:
    """Return the manifests by file.

    An object that several networks need, such as a namespace, is in the first one's file.
    """
    files: dict[str, list[Json]] = {}
    seen = {namespace.path for namespace in _of_kind(NAMESPACE, kept)}
    for network in networks:
        objects = [resource for resource in network.resources if resource.path not in seen and not bundle_of(resource)]
        own = [_with_wave(resource, waves.of(network, resource)) for resource in objects]
        seen.update(resource.path for resource in own)
        own.sort(key=lambda resource: (int(resource.annotations[WAVE_ANNOTATION]), natural(resource.key)))
        if own or not network.resources:
            files[f"{network.kind}-{network.name}"] = [resource.manifest() for resource in own]
    return files


def _bundle_files(networks: list[Network], staying: list[Resource], waves: Waves) -> dict[str, list[Json]]:
    built = [(network, policy) for network in networks for policy in network.of_kind(POLICY) if bundle_of(policy)]
    bundles: dict[str, list[Resource]] = defaultdict(list)
    for member in [*(_with_wave(policy, waves.of(network, policy)) for network, policy in built), *staying]:
        bundles[bundle_of(member)].append(member)
    files: dict[str, list[Json]] = defaultdict(list)
    for name in sorted(bundles, key=natural):
        first = bundles[name][0]
        bundle = _with_wave(pack(bundles[name], first), int(first.annotations.get(WAVE_ANNOTATION, 0)))
        files[f"{BUNDLE}-{role_of(first).name}"].append(bundle.manifest())
    return files


def _with_wave(resource: Resource, wave: int) -> Resource:
    kept = _NEVER_PRUNED if resource.kind in (NAMESPACE, CUDN, UDN, ADDRESS_POOL) else {}
    return replace(resource, annotations={**resource.annotations, **kept, WAVE_ANNOTATION: str(wave)})
