"""A plan as the result shows it: entries, progress lines and the diff."""

from __future__ import annotations

from dataclasses import replace

from .._base.documents import Json
from .._base.masking import masked
from .._base.names import join_names
from .._layouts.bundles import bundle_of
from .._layouts.uplink_labels import SET, changed_label, is_labelling
from .._nmstate import reactivation
from .._objects import frr
from .._objects.compare import without_marker
from .._objects.hidden_cni import with_config_masked
from .._objects.resources import DROPPED_ANNOTATION, ORIGINAL_ANNOTATION, OUR_PREFIX, PEERING, POLICY, Resource
from .._plan.approval import digests_of
from .._plan.changes import Change, Plan

_UNSHOWN = (ORIGINAL_ANNOTATION, DROPPED_ANNOTATION)
_WORDS = {
    reactivation.STAYS_UP: "will stay up",
    reactivation.INTERRUPTED: "will be interrupted",
    reactivation.MAY_BE_REACTIVATED: "may be reactivated",
    reactivation.REACTIVATED: "will be reactivated",
    reactivation.GOES_DOWN: "will go down",
}
_CAUSES = {
    reactivation.STAYS_UP: ", though what rides there may feel the change of {cause}",
    reactivation.INTERRUPTED: ", with {cause}",
}


def plan_entries(plan: Plan, cluster_uid: str) -> list[Json]:
    return [
        {
            **change.request._asdict(),
            "network": change.network.name,
            "nodes": change.nodes,
            "riders": change.dependents,
            "digests": digests_of(change, cluster_uid),
            **({"links": _link_entries(change)} if change.effects else {}),
        }
        for change in plan.writes()
    ]


def _link_entries(change: Change) -> list[Json]:
    return [
        {"name": effect.link, "effect": effect.kind, "cause": effect.cause, "nodes": nodes}
        for effect, nodes in change.effects.items()
    ]


def plan_lines(plan: Plan) -> list[str]:
    groups: dict[tuple[str, str, str, bool], list[Change]] = {}
    for change in plan.writes():
        group = (change.network.name, change.request.action, change.request.kind, bool(change.resource.node))
        groups.setdefault(group, []).append(change)
    lines = []
    for (network, action, kind, _is_for_a_node), changes in groups.items():
        nodes = [change.resource.node for change in changes if change.resource.node]
        what = f"for {join_names(nodes)}" if nodes else join_names(change.resource.name for change in changes)
        lines.append(f"Plan for {network}: {action} {kind} {what}")
        lines += [f"Plan for {network}: {line}" for line in effect_lines(changes)]
    return lines


def effect_lines(changes: list[Change]) -> list[str]:
    """Links that fare alike on the same nodes share a line."""
    nodes: dict[reactivation.Effect, set[str]] = {}
    for change in changes:
        for effect, names in change.effects.items():
            nodes.setdefault(effect, set()).update(names)
    links: dict[tuple[str, str, frozenset[str]], list[str]] = {}
    for effect, reached in nodes.items():
        links.setdefault((effect.kind, effect.cause, frozenset(reached)), []).append(effect.link)
    return [
        f"{join_names(alike)} {_WORDS[kind]} on {join_names(where)}{_cause(kind, cause)}"
        for (kind, cause, where), alike in links.items()
    ]


def _cause(kind: str, cause: str) -> str:
    return _CAUSES.get(kind, ", for a change of {cause}").format(cause=cause) if cause else ""


def diffs(plan: Plan) -> list[Json]:
    return list(map(_diff, plan.writes()))


def _diff(change: Change) -> Json:
    resource, (action, kind, name) = change.resource, change.request
    title = f"{kind} {name}, {change.network.name} ({action})" if bundle_of(resource) else f"{kind} {name} ({action})"
    headers = {"before_header": title, "after_header": title}
    if is_labelling(resource):
        return {**headers, "before": "", "after": f"metadata:\n  labels:\n    {changed_label(resource)}: '{SET}'\n"}
    # The removal policy is the one that shows what leaves the node.
    after = change.removal or change.wanted
    return {**headers, "before": _shown(change.stored, after or resource), "after": _shown(after, after or resource)}


def _shown(resource: Resource | None, reference: Resource) -> str:
    """Without the labels of others, the retry marker and the server's defaults, none of which a write changes.

    Only the labels and annotations that `reference` has are shown.
    """
    import yaml

    if resource is None:
        return ""
    spec = without_marker(resource.spec) if resource.kind == POLICY else resource.spec
    ours = replace(
        resource,
        name=bundle_of(resource) or resource.name,
        spec=masked(frr.without_defaults(spec) if resource.kind == PEERING else with_config_masked(spec)),
        labels={key: value for key, value in resource.labels.items() if key in reference.labels},
        annotations={key: value for key, value in resource.annotations.items() if key in _ours(reference.annotations)},
    )
    note = "# Someone else has edited this bundle's spec.\n" if resource.is_edited else ""
    return note + str(yaml.safe_dump(ours.manifest()))


def _ours(annotations: dict[str, str]) -> list[str]:
    """Others' annotations can hold a whole earlier spec, passwords and all."""
    return [key for key in annotations if key.startswith(OUR_PREFIX) and key not in _UNSHOWN]
