"""An object's settings in the variables' words. A key that no variable stands for keeps its name from the manifest."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._base.addresses import FAMILIES, parsed_subnet
from .._base.documents import Json, dicts_at, dig, unknown_keys
from .._nmstate.link import Link
from .._nmstate.links.base import Surroundings
from .._nmstate.links.registry import LINK_TYPES
from .._nmstate.route import read_route
from .._nmstate.sections.base import Section
from .._nmstate.sections.registry import SECTIONS
from .._nmstate.state import read_desired
from .._objects import frr
from .._objects import resources as kinds
from .._objects.attachments import VRF_PLUGIN, config_of
from .._objects.compare import plain_spec
from .._objects.connected_check import checked_peers, has_other_raw_config
from .._objects.cudns import topology_block
from .._objects.hidden_cni import SUGGESTS_A_SECRET
from .._objects.origin import is_compiled
from .._objects.pools import listed_prefixes
from .._objects.resources import NAMESPACE_NAME_LABEL, Resource
from .._objects.static_routes import VrfRoute, holds_routes, routes_in
from .._objects.supplements import announces_pool, communities_in, sets_communities
from .._readiness.object_types.registry import OBJECT_TYPES

Settings = dict[str, str]
Things = dict[str, Settings]  # by the name of an interface, a route, a peer and so on

PER_NODE = " address"  # ends the key of a value that differs from node to node

# The variables' names for the API's.
_PEER_WORDS = {
    "dynamicASN": "asn",
    "passwordSecret.name": "password_secret",
    "holdTime": "hold_time",
    "keepaliveTime": "keepalive_time",
    "ebgpMultiHop": "multihop",
    "enableGracefulRestart": "graceful_restart",
}
_NETWORK_WORDS = {
    "physicalNetworkName": "localnet",
    "vlan.access.id": "vlan",
    "excludeSubnets": "exclude_subnets",
    "evpn.vtep": "vtep",
    "evpn.macVRF.vni": "l2_vni",
    "evpn.macVRF.routeTarget": "l2_route_target",
    "evpn.ipVRF.vni": "l3_vni",
    "evpn.ipVRF.routeTarget": "l3_route_target",
}
_CNI_WORDS = {"macspoofchk": "mac_spoof_check", "vrfname": "vrf"}
_DHCP_WORDS = {"auto-gateway": "auto_gateway", "auto-dns": "auto_dns", "auto-routes": "auto_routes"}
_POOL_WORDS = {"addresses": "pool", "serviceAllocation.namespaces": "namespaces"}
_VTEP_WORDS = {"cidrs": "subnet"}
# The settings that the collection writes without a variable, or that follow from another setting.
_IMPLIED = {
    ("role", "Primary"),
    ("transport", "EVPN"),
    ("vlan.mode", "Access"),
    ("ipam.mode", "Enabled"),
    ("ipam.mode", "Disabled"),
    ("preserveDefaultVlan", "false"),
    ("mode", "Unmanaged"),
    ("autoAssign", "true"),
    ("avoidBuggyIPs", "false"),
    ("serviceAllocation.priority", "1"),
}


class Secret(str):
    """A value that is compared, but never shown."""

    __slots__ = ()


def things_of(resource: Resource | None) -> Things:
    """Return the resource's settings, with unmasked values. Show them only through differences.py."""
    if resource is None:
        return {}
    if resource.kind == kinds.POLICY:
        return _of_policy(plain_spec(resource).get("desiredState") or {})
    if resource.kind == kinds.PEERING:
        return _of_peering(resource)
    return {OBJECT_TYPES[resource.kind].describe(resource): _of_object(resource)}


def _of_object(resource: Resource) -> Settings:
    if resource.kind in (kinds.ATTACHMENT, kinds.ADDITIONAL_NETWORK):
        return _of_cni(config_of(resource) or {})
    if resource.kind == kinds.CUDN:
        return _of_cudn(resource.spec)
    if resource.kind == kinds.ADDRESS_POOL:
        return _in_words(resource.spec, _POOL_WORDS)
    if resource.kind == kinds.EGRESS_IP:
        selector = selector_text(resource.spec.get("namespaceSelector") or {})
        return flat({"egress_ips": resource.spec.get("egressIPs"), "namespaceSelector": selector})
    if resource.kind == kinds.VTEP:
        return _in_words(resource.spec, _VTEP_WORDS)
    if resource.kind == kinds.ADVERTISEMENT and is_compiled(resource):
        return {}
    return flat(resource.spec.get("data") or resource.spec)


def _in_words(values: Json, words: Mapping[str, str]) -> Settings:
    return {words.get(key, key): text for key, text in flat(values).items() if (key, text) not in _IMPLIED}


def _of_cni(config: Any) -> Settings:
    if not isinstance(config, dict):
        return flat(config)
    own = unknown_keys(config, ("cniVersion", "name"))
    plugins = dicts_at(config, "plugins")
    if [plugin.get("type") for plugin in plugins[1:]] == [VRF_PLUGIN]:
        own = {**unknown_keys(plugins[1], ("type",)), "cni": plugins[0], **unknown_keys(own, ("plugins",))}
    settings = _in_words(own, _CNI_WORDS)
    return {key: Secret(text) if SUGGESTS_A_SECRET.search(key) else text for key, text in settings.items()}


def _of_cudn(spec: Json) -> Settings:
    network = spec.get("network") or {}
    block = topology_block(network)
    values = {
        **_namespaces(spec.get("namespaceSelector") or {}),
        "topology": network.get("topology"),
        **unknown_keys(block, ("reservedSubnets",)),
        "fabric_ranges": _as_ranges(block.get("reservedSubnets") or []),
        **unknown_keys(network, ("topology", str(network.get("topology")).lower())),
    }
    if subnets := dicts_at(block, "subnets"):
        values["subnets"] = [subnet.get("cidr") for subnet in subnets]
        values["host_prefix"] = [subnet["hostSubnet"] for subnet in subnets if "hostSubnet" in subnet]
    settings = _in_words(values, _NETWORK_WORDS)
    if settings.get("ipam.lifecycle") == "Persistent":
        del settings["ipam.lifecycle"]
        settings["persistent"] = "true"
    return settings


def _namespaces(selector: Json) -> Json:
    expressions = dicts_at(selector, "matchExpressions")
    tests = [(expression.get("key"), expression.get("operator")) for expression in expressions]
    if tests == [(NAMESPACE_NAME_LABEL, "In")] and not selector.get("matchLabels"):
        return {"namespaces": expressions[0].get("values")}
    if not expressions and list(selector.get("matchLabels") or ()) == [NAMESPACE_NAME_LABEL]:
        return {"namespaces": selector["matchLabels"][NAMESPACE_NAME_LABEL]}
    return {"namespaceSelector": selector_text(selector)}


def selector_text(selector: Json) -> str:
    """Return a label selector as kubectl takes it."""
    terms = [f"{key}={value}" for key, value in sorted((selector.get("matchLabels") or {}).items())]
    for expression in dicts_at(selector, "matchExpressions"):
        values = f" ({','.join(map(str, expression['values']))})" if expression.get("values") else ""
        terms.append(f"{expression.get('key')} {str(expression.get('operator')).lower()}{values}")
    return ",".join(terms) or "all"


def _as_ranges(cidrs: list[str]) -> list[str]:
    """Join adjacent subnets into the first-last ranges that they were made from."""
    ranges: list[list[Any]] = []
    for subnet in filter(None, map(parsed_subnet, map(str, cidrs))):
        if ranges and int(ranges[-1][1]) + 1 == int(subnet[0]):
            ranges[-1][1] = subnet[-1]
        else:
            ranges.append([subnet[0], subnet[-1]])
    return [f"{first}-{last}" for first, last in ranges]


def _of_policy(state: Json) -> Things:
    links = list(read_desired(state).links())
    controllers = {port: link for link in links for port in link.ports or ()}
    things = dict(filter(None, (_of_link(link, controllers.get(link.name)) for link in links)))
    for route in map(read_route, dicts_at(state, "routes", "config")):
        via = f" via {route.via}" if route.via else ""
        settings = {"interface": route.interface, "metric": route.metric, "table": route.table}
        things[f"route to {route.destination}{via}"] = flat(settings)
    rest = unknown_keys(state, ("interfaces", "routes"))
    for section in SECTIONS:
        if section.path[0] in rest:
            things.update(_of_section(section, rest))
    other = unknown_keys(rest, [section.path[0] for section in SECTIONS])
    return {**things, "other settings": flat(other)} if other else things


def _of_section(section: Section, state: Json) -> Things:
    """An entry of a list has no name, so all that it says stands for one."""
    words = {key: name for name, key in section.fields.items()}
    if not section.is_list:
        return {section.variable: _in_words(dig(state, *section.path) or {}, words)}
    things: Things = {}
    for entry in dicts_at(state, *section.path):
        settings = _in_words(dict(sorted(entry.items())), words)
        things[f"{section.variable} ({', '.join(f'{key} {text}' for key, text in settings.items())})"] = {}
    return things


def _of_link(link: Link, controller: Link | None) -> tuple[str, dict[str, str]] | None:
    """Return an interface's name and settings, or None for a port that its bond's entry fully describes."""
    if link.absent:
        return f"the absence of {link.name}", {}
    surroundings = Surroundings(Link(link.name), True, bool(controller and controller.mode), controller is not None)
    common = {"description": link.entry.get("description"), "controller": link.controller, **_addressing(link)}
    for link_type in LINK_TYPES:
        if (values := link_type.export(link, surroundings)) is None:
            continue
        expressed = ("name", "type", "state", "mtu", *FAMILIES, *common, *link_type.expressed_keys(values))
        state = {} if link.state == "up" else {"state": link.state}
        settings = flat({**unknown_keys(values, ("name",)), **state, **common, **unknown_keys(link.entry, expressed)})
        return (f"{link_type.variable} {link.name}", settings) if values or settings else None
    return f"interface {link.name}", flat({**unknown_keys(link.entry, ("name", *FAMILIES)), **common})


def _addressing(link: Link) -> Json:
    values: Json = {}
    for family, settings in link.ip.items():
        if settings.dynamic:
            values[family] = _in_words(unknown_keys(link.entry[family], ("enabled",)), _DHCP_WORDS)
        elif settings.addresses:
            networks = [address.network for address in settings.addresses]
            # A VTEP's /32 is the node's own address, and no subnet that the nodes share.
            values[family] = [
                str(subnet) if subnet.num_addresses > 1 else f"/{subnet.prefixlen}" for subnet in networks
            ]
            values[family + PER_NODE] = [str(address.ip) for address in settings.addresses]
    return values


def _of_static_route(route: VrfRoute) -> tuple[str, Settings]:
    via = f" via {route.via}" if route.via else ""
    return f"static route to {route.destination}{via}", flat({"interface": route.interface, "metric": route.metric})


def _of_peering(peering: Resource) -> Things:
    if holds_routes(peering):
        return dict(map(_of_static_route, routes_in(peering)))
    if announces_pool(peering):
        prefixes = sorted(prefix.cidr for prefix in listed_prefixes(peering))
        return {
            "the announcement of the pool": flat({"prefixes": prefixes, "communities": communities_in(peering.spec)})
        }
    if sets_communities(peering):
        return {"communities": flat({"as": communities_in(peering.spec)})}
    spec = frr.without_defaults(peering.spec)
    unchecked = []
    if "raw" in spec and not has_other_raw_config(spec):
        unchecked = checked_peers(spec)
        spec = unknown_keys(spec, ("raw",))
    things: Things = {}
    for router, neighbor in frr.neighbors(spec):
        settings = _of_peer(router, neighbor, spec)
        if neighbor.get("address") in unchecked:
            settings["connected_check"] = "false"
        things[f"peer {frr.peer_of(neighbor)}"] = settings
    other = flat(unknown_keys(spec, ("bgp", "nodeSelector")))
    return {**things, "peering": other} if other else things


def _of_peer(router: Json, neighbor: Json, spec: Json) -> Settings:
    values = {
        **unknown_keys(neighbor, ("address", "interface", "disableMP", "toReceive", "bfdProfile")),
        "receive": _received(dig(neighbor, "toReceive", "allowed") or {}),
        "bfd": _bfd(neighbor, spec),
        "local asn": router.get("asn"),
        "router_id" + PER_NODE: router.get("id"),
    }
    return _in_words(values, _PEER_WORDS)


def _received(allowed: Json) -> list[str]:
    if allowed.get("mode") == "all":
        return ["all"]
    texts = []
    for rule in dicts_at(allowed, "prefixes"):
        bounds = ",".join(f"{bound}={rule[bound]}" for bound in ("ge", "le") if bound in rule)
        texts.append(f"{rule.get('prefix')}({bounds})" if bounds else str(rule.get("prefix")))
    return texts


def _bfd(neighbor: Json, spec: Json) -> Any:
    profile = frr.bfd_profile_of(neighbor, spec)
    if profile is None:
        return neighbor.get("bfdProfile")
    words = {key: name for name, key in frr.BFD_FIELDS.items()}
    return {"enabled": True, **_in_words(unknown_keys(profile, ("name",)), words)}


def flat(value: Any, path: str = "") -> Settings:
    """Return each value as text, by its dotted path."""
    if isinstance(value, list) and any(isinstance(item, (dict, list)) for item in value):
        value = value[0] if len(value) == 1 else dict(enumerate(value))
    if isinstance(value, dict):
        parts = (flat(item, f"{path}.{key}" if path else str(key)) for key, item in value.items())
        return {key: text for part in parts for key, text in part.items()}
    if value is None or value == []:
        return {}
    return {path or "to": _text(value)}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
