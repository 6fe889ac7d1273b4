"""Others' objects that an adoption makes redundant. They are deleted last, and nothing is taken off a node."""

from __future__ import annotations

from collections import defaultdict

from .._base.documents import dicts_at
from .._nmstate.state import read_desired
from .._objects import frr
from .._objects.cluster import Cluster
from .._objects.cudns import advertises
from .._objects.network import Network, identity_of
from .._objects.resources import (
    ADVERTISEMENT,
    CUDN,
    GENERATED_BY_LABEL,
    PEERING,
    POLICY,
    ApiKind,
    Resource,
    desired_of,
    selects,
)
from .._objects.stages import STAGES
from .changes import DELETE, Change, Plan


def plan_adoption(plan: Plan, cluster: Cluster) -> None:
    wanted: dict[str, list[Change]] = defaultdict(list)
    for change in plan.of_kind(POLICY):
        if change.wanted and not change.network.handling.is_given:
            for node in cluster.targets(change.wanted):
                wanted[node].append(change)
    for policy in _unowned(POLICY, plan, cluster):
        if heir := _heir(policy, wanted, cluster):
            plan.changes.append(Change(heir, DELETE, None, policy, cleaned_by_node=True))

    tenants = {each.name: each for each in plan.networks if each.of_kind(ADVERTISEMENT) and each.of_kind(CUDN)}
    for advertisement in _unowned(ADVERTISEMENT, plan, cluster):
        names = [cudn.name for cudn in cluster.all(CUDN) if advertises(advertisement, cudn)]
        has_more = any(
            each.get("networkSelectionType") == "DefaultNetwork"
            for each in dicts_at(advertisement.spec, "networkSelectors")
        )
        if names and set(names) <= set(tenants) and not has_more and advertisement.spec.get("targetVRF") == "auto":
            plan.superseded.append(Change(tenants[names[0]], DELETE, None, advertisement))
    going = {change.resource.name for change in plan.superseded}
    staying = [each for each in _unowned(ADVERTISEMENT, plan, cluster) if each.name not in going]
    for peering in _unowned(PEERING, plan, cluster):
        is_needed = any(selects(each.spec.get("frrConfigurationSelector"), peering.labels) for each in staying)
        if not is_needed and (heir := _peering_heir(peering, tenants)):
            plan.superseded.append(Change(heir, DELETE, None, peering))


def _unowned(kind: ApiKind, plan: Plan, cluster: Cluster) -> list[Resource]:
    planned = {change.resource.path for change in plan.of_kind(kind)}
    unowned = (each for each in cluster.all(kind) if not identity_of(each)[0] and GENERATED_BY_LABEL not in each.labels)
    return [each for each in unowned if each.path not in planned]


def _heir(policy: Resource, wanted: dict[str, list[Change]], cluster: Cluster) -> Network | None:
    """The last network to be applied, if on each node this run declares all that the policy does."""
    document, heirs = desired_of(policy), []
    old = read_desired(document)
    for name in cluster.targets(policy):
        documents = [desired_of(change.wanted) for change in wanted[name]]
        states = list(map(read_desired, documents))
        routes = [route for state in states for route in state.routes]
        sections = {key: value for key, value in document.items() if key not in ("interfaces", "routes", "description")}
        is_covered = (
            cluster.nodes[name].is_reachable
            and all(any(state.find(link.name) for state in states) for link in old.links() if not link.absent)
            and all(any(map(route.covers, routes)) for route in old.routes if not route.absent)
            and all(any(each.get(key) == value for each in documents) for key, value in sections.items())
        )
        if not is_covered or policy.spec.get("capture"):
            return None
        named = [
            change for change, state in zip(wanted[name], states) if any(state.find(link.name) for link in old.links())
        ]
        heirs += [change.network for change in named or (wanted[name] if old.routes or sections else [])]
    return max(heirs, key=lambda network: STAGES.index(network.stage_of(POLICY)), default=None)


def _peering_heir(peering: Resource, tenants: dict[str, Network]) -> Network | None:
    def sessions(resources: list[Resource]) -> set[tuple[str, str]]:
        return {
            (frr.vrf_of(router), frr.peer_of(each))
            for resource in resources
            for router, each in frr.neighbors(resource.spec)
        }

    routers = dicts_at(peering.spec, "bgp", "routers")
    heirs = [tenants.get(frr.vrf_of(router)) for router in routers]
    announces_more = "raw" in peering.spec or any(router.get("prefixes") or router.get("imports") for router in routers)
    ours = [each for heir in heirs if heir for each in heir.of_kind(PEERING)]
    return heirs[0] if heirs and all(heirs) and not announces_more and sessions([peering]) <= sessions(ours) else None
