"""A node's state from before a change, as a state that nmstate can apply."""

from __future__ import annotations

from .._base.documents import Json
from .._objects.route_tables import table_keys
from .._schema import bonds
from .state import FIRST_OVN_TABLE, IpSettings, Link, NetState, Route


def earlier_state(wishes: list[NetState], before: NetState) -> Json:
    """For everything that `wishes` names: what the node had, or `absent` where it had nothing."""
    named = {link.name: link for wish in wishes for link in wish.links()}
    ports = [
        port for name, link in named.items() for each in (link, before.find(name)) if each for port in each.ports or ()
    ]
    interfaces = []
    for name in dict.fromkeys([*named, *ports]):
        wish = named.get(name) or Link(name)
        if present := before.counterpart(wish):
            interfaces += [] if present.state == "ignore" else [_entry(present, wish, before)]
        elif wish.is_defined:
            interfaces.append({"name": name, **({"type": wish.type} if wish.type else {}), "state": "absent"})
    state: Json = {"interfaces": interfaces} if interfaces else {}

    wished = [route for wish in wishes for route in wish.routes]
    added = [each for each in wished if not each.absent and not any(map(each.covers, before.routes))]
    had = [each for each in before.static_routes if each.interface in named or any(r.covers(each) for r in wished)]
    routes = [{**_route(each), "state": "absent"} for each in added] + [_restored(each, before) for each in had]
    if routes:
        state["routes"] = {"config": routes}
    if any(wish.resolvers is not None for wish in wishes):
        state["dns-resolver"] = {"config": {"server": list(before.resolvers or ()), "search": list(before.domains)}}
    mappings = {name: before.bridge_mappings.get(name) for wish in wishes for name in wish.bridge_mappings}
    if mappings:
        listed = [
            {"localnet": name, **({"bridge": to} if to else {"state": "absent"})} for name, to in mappings.items()
        ]
        state["ovn"] = {"bridge-mappings": listed}
    return state


def _entry(present: Link, wish: Link, before: NetState) -> Json:
    entry: Json = {"name": present.name, "type": present.type, "state": present.state}
    if present.mtu:
        entry["mtu"] = present.mtu
    if wish.controller is not None or before.vrf_of(present.name):
        entry["controller"] = present.controller or ""
    if present.vlan_id is not None:
        entry["vlan"] = {"base-iface": present.parent, "id": present.vlan_id}
    if present.mode:
        # The node reports every option, also those that its mode would refuse.
        options = {
            name: value for name, value in present.options.items() if _is_set(name, value) or name in wish.options
        }
        allowed = bonds.for_nmstate({name: value for name, value in options.items() if _suits(name, present.mode)})
        entry["link-aggregation"] = {"mode": present.mode, "port": list(present.ports or ()), "options": allowed}
    if present.type != "ovs-bridge":
        entry.update({family: _ip(family, settings) for family, settings in present.ip.items()})
    return entry


def _is_set(name: str, value: object) -> bool:
    return name in bonds.OPTIONS and (value != bonds.OPTIONS[name].default or name == "miimon")


def _suits(name: str, mode: str) -> bool:
    return name in bonds.OPTIONS and mode in bonds.OPTIONS[name].modes


def _ip(family: str, settings: IpSettings) -> Json:
    if not settings.enabled:
        return {"enabled": False}
    section: Json = {"enabled": True, "dhcp": False, **({"autoconf": False} if family == "ipv6" else {})}
    if settings.dynamic:
        return {**section, **dict(settings.switches)}
    addresses = [{"ip": str(each.ip), "prefix-length": each.network.prefixlen} for each in settings.addresses or ()]
    return {**section, "address": addresses}


def _restored(route: Route, before: NetState) -> Json:
    vrf = before.vrf_of(route.interface)
    if vrf and (before.interfaces[vrf].table or 0) >= FIRST_OVN_TABLE:
        return {**_route(route._replace(table=None)), **table_keys(vrf, before, before.nmstate_version)}
    return _route(route)


def _route(route: Route) -> Json:
    stated = {
        "destination": route.destination,
        "next-hop-address": route.via,
        "next-hop-interface": route.interface,
        "metric": route.metric,
        "table-id": route.table,
    }
    return {key: value for key, value in stated.items() if value}
