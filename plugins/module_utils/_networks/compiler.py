"""Variables to networks: first the rules that need no cluster, then the objects for a cluster's nodes."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.codes import ACCEPTABLE, CODES
from .._base.documents import Json
from .._base.findings import Finding, RunError, invalid
from .._nmstate.ordering import depths
from .._objects import network as model
from .._objects.cluster import Cluster
from .._objects.network import Network, identity_of, label_value
from .._objects.resources import CUDN, PEERING, POLICY, ApiKind, Resource
from .._schema.masks import check_masks
from .._schema.node_options import STATE
from .._schema.schema import nearest, read_options
from . import host_networks
from .context import BuildContext
from .options import SINGLE_OBJECTS
from .registry import Entry, defined_features, entries_of


def as_list(module: str, params: Json) -> Json:
    """A single-object module's options in the form of the module `network`."""
    option = f"{module}s"
    entry = {key: params.get(key) for key in ("name", "spec", "labels", "annotations")}
    if (params["name"] is None) == (params[option] is None):
        raise RunError(invalid(module, f"it needs either name or {option}", "Give one of the two."))
    given = {option: [entry] if params["name"] else params[option], "state": params["state"]}
    listed = read_options(given, {option: SINGLE_OBJECTS[option], "state": STATE})
    return {**params, **listed, "prune": False, "partial": True, "batch": [1]}


def _host_entries(entries: list[Entry]) -> list[Entry]:
    return [each for each in entries if each.feature.kind == model.HOST_NETWORK and not each.absent]


def match_expressions(params: Json) -> set[str]:
    return {each for entry in _host_entries(entries_of(params)) for each in host_networks.expressions(entry.values)}


def required_kinds(params: Json) -> set[ApiKind]:
    """A list that is empty still prunes, and an underlay that is not ours to manage needs nothing."""
    named = {entry.feature.kind for entry in entries_of(params)}
    features = [each for each in defined_features(params) if each.kind in named or each.kind != model.UNDERLAY]
    return {kind for feature in features for kind in feature.needs}


def check_input(params: Json) -> Iterator[Finding]:
    acceptable = [name for name, code in CODES.items() if code.level == ACCEPTABLE]
    for name in params["accept"]:
        if name not in acceptable:
            close = nearest(name, acceptable)
            yield Finding("unknown-accept-code", f"accept: {name} has no effect", close and f"Did you mean {close}?")
    entries = entries_of(params)
    first_named: dict[tuple[object, str], str] = {}
    for entry in entries:
        # Tenants of both kinds are CUDNs, and so share one set of names.
        scope = CUDN if entry.feature.named_kind == CUDN else entry.feature.kind
        if first_named.setdefault((scope, entry.name), entry.path) != entry.path:
            yield Finding("duplicate-name", f'{entry.path}: "{entry.name}" is also {first_named[scope, entry.name]}')
    if any(feature.option == "evpn" for feature in defined_features(params)):
        yield from _check_underlay_state(params["evpn"], params.get("state") == "absent", entries)
    for entry in entries:
        if not entry.absent and not (entry.feature.kind == model.EVPN and params["evpn"]["state"] == "absent"):
            yield from entry.feature.check(entry.path, entry.values)
            yield from check_masks(entry.path, entry.values)


def _check_underlay_state(evpn: Json, removing: bool, entries: list[Entry]) -> Iterator[Finding]:
    if evpn["state"] == "absent":
        if not evpn["vtep"]:
            yield invalid("evpn.vtep", "it is missing", "Give the name of the VTEP to remove.")
        for entry in (each for each in entries if each.feature.kind == model.EVPN and not each.absent):
            yield Finding("underlay-in-use", f"evpn has state: absent, but its network {entry.name} has not")
    elif removing and evpn["uplinks"]:
        yield Finding("underlay-kept", "The VTEP and the underlay stay")


def compile_networks(params: Json, cluster: Cluster) -> tuple[list[Network], list[Finding]]:
    entries = entries_of(params)
    named = {(params["owner"], each.feature.kind, label_value(each.name)) for each in entries}
    strays, findings = _strays(named, entries, params, cluster)
    context = BuildContext(cluster, params["prune"], named | {network.identity for network in strays})
    networks = context.networks
    for entry in _in_dependency_order(entries):
        network = Network(entry.feature.kind, entry.name, params["owner"], entry.absent)
        networks.append(network)
        if not entry.absent:
            findings += entry.feature.build(network, entry.path, entry.values, context)
        elif entry.feature.named_kind:
            kind = entry.feature.named_kind
            namespace = (entry.values.get("namespace") or cluster.frr_namespace) if kind == PEERING else ""
            network.claims.append(Resource(kind, network.name, namespace=namespace))

    uplinks = [policy for network in networks if network.has_uplinks for policy in network.of_kind(POLICY)]
    uplinks += [policy for policy in context.other_policies if identity_of(policy)[1] in model.UPLINK_KINDS]
    hosts = [network for network in networks if network.kind == model.HOST_NETWORK]
    host_networks.yield_to_uplinks(hosts, uplinks if hosts else [], context)
    return networks + strays, findings


def _in_dependency_order(entries: list[Entry]) -> list[Entry]:
    """A host network takes its rank and its VLANs' MTU from the host networks under it."""
    hosts = _host_entries(entries)
    pairs = [host_networks.provides_and_needs(entry.values) for entry in hosts]
    depth = dict(zip((entry.path for entry in hosts), depths([p for p, _ in pairs], [n for _, n in pairs])))
    return sorted(entries, key=lambda entry: depth.get(entry.path, len(hosts)))


def _strays(
    named: set[tuple[str, str, str]], entries: list[Entry], params: Json, cluster: Cluster
) -> tuple[list[Network], list[Finding]]:
    """Networks that this owner made and the variables no longer name. Those to prune are returned as absent."""
    pruned, findings = [], []
    stored = cluster.networks_of(params["owner"]) if params["state"] == "present" and not params["partial"] else []
    for feature in (each for each in defined_features(params) if each.option not in SINGLE_OBJECTS):
        is_defined = feature.kind != model.EVPN or params["evpn"]["networks"] is not None
        for stray in (each for each in stored if each.kind == feature.kind and each.identity not in named):
            if feature.kind == model.UNDERLAY:
                if stray.name != (params["evpn"]["vtep"] or {}).get("name"):
                    findings.append(Finding("underlay-kept", f"The underlay of VTEP {stray.name} stays"))
            elif is_defined and not params["prune"]:
                findings.append(Finding("network-not-in-variables", f"{feature.option} does not name {stray.name}"))
            elif is_defined:
                if not any(entry.feature is feature for entry in entries):
                    message = f"{feature.option} names no network, so a prune would remove {stray.name}"
                    findings.append(Finding("prune-everything", message))
                pruned.append(Network(stray.kind, stray.name, stray.owner, absent=True))
    return pruned, findings
