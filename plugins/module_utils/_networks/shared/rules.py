"""Rules that span several options and need no cluster."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator

from ..._base.addresses import FAMILIES, IPV6_MIN_MTU, is_host_address
from ..._base.documents import Json
from ..._base.findings import Finding, invalid
from ..._base.names import repeated
from .addresses import is_dynamic, range_set


def check_addressing(path: str, link: Json, name: str = "") -> Iterator[Finding]:
    """`link` is anything that takes ipv4, ipv6 and mtu."""
    for family, version in FAMILIES.items():
        if link[family] is not None:
            yield from _check_family(f"{path}.{family}", link[family], version, name)
    if link["ipv6"] and (link.get("mtu") or IPV6_MIN_MTU) < IPV6_MIN_MTU:
        yield Finding(
            "mtu-out-of-range", f"{path}.mtu: IPv6 on {name or 'a link'} needs {IPV6_MIN_MTU} or more", "Raise the MTU."
        )


def _check_family(path: str, addressing: Json, version: int, name: str) -> Iterator[Finding]:
    static = addressing["pool"] or addressing["nodes"]
    if addressing["subnet"] and ipaddress.ip_network(addressing["subnet"]).version != version:
        yield invalid(f"{path}.subnet", f"{addressing['subnet']} is not an IPv{version} subnet")
    elif is_dynamic(addressing):
        if static:
            yield invalid(path, "a dynamic address cannot go with pool or nodes", "Keep one of the two.")
    elif not addressing["subnet"]:
        yield invalid(path, "subnet is missing", "Give subnet with pool or nodes, or dhcp: true.")
    elif not static:
        yield invalid(path, "pool or nodes is missing", "Say which addresses of the subnet are the nodes' to use.")
    else:
        yield from _check_static(path, addressing, name)


def _check_static(path: str, addressing: Json, name: str) -> Iterator[Finding]:
    subnet = ipaddress.ip_network(addressing["subnet"])
    for key in ("pool", "exclude"):
        for text in addressing[key] or []:
            if not range_set([text]) <= range_set([str(subnet)]):
                yield Finding("address-not-usable", f"{path}.{key}: {text} is not inside {subnet}")
    excluded = range_set(addressing["exclude"] or [])
    holders: dict[str, str] = {}
    for node, text in (addressing["nodes"] or {}).items():
        address, where = (
            ipaddress.ip_interface(text),
            f"{path}.nodes.{node}: {text}" + (f", for {name}," if name else ""),
        )
        if not is_host_address(address.ip, subnet) or ("/" in text and address.network != subnet):
            yield Finding("address-not-usable", f"{where} is not a host address of {subnet}", node=node)
        elif str(address.ip) in excluded:
            yield Finding("address-not-usable", f"{where} is excluded", node=node)
        elif holders.setdefault(str(address.ip), node) != node:
            yield Finding("address-in-use", f"{where} is also given to {holders[str(address.ip)]}", node=node)


def check_route(path: str, route: Json, link: Json, link_name: str) -> Iterator[Finding]:
    version = ipaddress.ip_network(route["to"]).version
    addressing = link[f"ipv{version}"]
    via = ipaddress.ip_address(route["via"]) if route["via"] else None
    if addressing is None:
        yield Finding("gateway-not-on-link", f"{path}: {link_name} has no IPv{version} address", "Give it one.")
    elif via and via.version != version:
        yield invalid(f"{path}.via", f"{via} and {route['to']} are of different IP families")
    elif via and addressing["subnet"] and not via.is_link_local:
        subnet = ipaddress.ip_network(addressing["subnet"])
        if not is_host_address(via, subnet):
            yield Finding("gateway-not-on-link", f"{path}.via: {via} is no host in {subnet}, on {link_name}")


def check_uplink(path: str, uplink: Json, asn: int) -> Iterator[Finding]:
    if uplink["name"] and not uplink["vlan"]:
        yield invalid(f"{path}.name", "only a VLAN takes a name", "Add vlan, or remove name.")
    yield from check_addressing(path, uplink)
    for index, route in enumerate(uplink["routes"] or []):
        yield from check_route(f"{path}.routes[{index}]", route, uplink, "the uplink")
    for index, peer in enumerate(uplink["peers"] or []):
        yield from _check_reach(f"{path}.peers[{index}]", peer, uplink, asn)
    yield from check_peers(path, uplink)


def check_peers(path: str, uplink: Json) -> Iterator[Finding]:
    for index, peer in enumerate(uplink["peers"] or []):
        yield from _check_timers(f"{path}.peers[{index}]", peer)
    for address in repeated(peer["address"] for peer in uplink["peers"] or []):
        yield Finding("duplicate-name", f"{path}.peers: {address} is given more than once")


def _check_timers(path: str, peer: Json) -> Iterator[Finding]:
    hold, keepalive = peer["hold_time"], peer["keepalive_time"]
    if hold in (1, 2):
        yield invalid(f"{path}.hold_time", f"{hold} s is too short", "Use 0, or 3 s or more.")
    elif hold is not None and keepalive is not None and keepalive > hold:
        yield invalid(f"{path}.keepalive_time", f"{keepalive} s is above the hold time", "Use a third of it.")


def _check_reach(path: str, peer: Json, uplink: Json, asn: int) -> Iterator[Finding]:
    address = ipaddress.ip_address(peer["address"])
    addressing = uplink[f"ipv{address.version}"]
    if addressing is None:
        yield Finding(
            "ebgp-peer-not-on-link",
            f"{path}: the uplink has no IPv{address.version} address from which to reach {address}",
            f"Give the uplink ipv{address.version}.",
        )
        return
    subnet = ipaddress.ip_network(addressing["subnet"]) if addressing["subnet"] else None
    if subnet is None or is_host_address(address, subnet):
        return
    routed = any(address in ipaddress.ip_network(route["to"]) for route in uplink["routes"] or [])
    if not peer["multihop"] and not (routed and peer["asn"] == asn):
        yield Finding("ebgp-peer-not-on-link", f"{path}: {address} is no host in the uplink's subnet {subnet}")
    elif not routed:
        yield Finding("peer-without-route", f"{path}: no route of the uplink leads to {address}")


def check_tenant(path: str, tenant: Json) -> Iterator[Finding]:
    subnets = [ipaddress.ip_network(subnet["cidr"]) for subnet in tenant["subnets"]]
    if repeated(str(subnet.version) for subnet in subnets):
        yield invalid(f"{path}.subnets", "two subnets are of one IP family", "Give one for each family.")
    if (tenant["mtu"] or IPV6_MIN_MTU) < IPV6_MIN_MTU and any(subnet.version == 6 for subnet in subnets):
        yield Finding("mtu-out-of-range", f"{path}.mtu: IPv6 needs {IPV6_MIN_MTU} or more", "Raise the MTU.")
    for index, (subnet, given) in enumerate(zip(subnets, tenant["subnets"])):
        where, length = f"{path}.subnets[{index}]", host_prefix(given)
        if tenant["topology"] == "Layer2":
            if given["host_prefix"]:
                yield invalid(where, "Layer2 has no host_prefix", "Remove it.")
        elif length <= subnet.prefixlen:
            yield Finding("too-few-host-subnets", f"{where}: {subnet} cannot be split into /{length} for each node")
        elif subnet.version == 4 and length > 30:
            yield invalid(where, f"a /{length} leaves a node no address for pods", "Use a shorter host_prefix.")
        elif subnet.version == 6 and length != 64:
            yield invalid(where, "OVN-Kubernetes gives each node a /64 of IPv6", "Leave host_prefix out.")


def host_prefix(subnet: Json) -> int:
    return int(subnet["host_prefix"] or (64 if ":" in subnet["cidr"] else 24))
