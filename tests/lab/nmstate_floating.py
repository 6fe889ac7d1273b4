"""What an apply does to addresses that are in the kernel and in no profile, such as keepalived's.

tests/guest/wire/test_floating_addresses.py measures the same on the real nmstate.
"""

from __future__ import annotations

import ipaddress

from .kube import Json
from .nmstate_merge import Config
from .nmstate_types import parent_of

Floating = dict[str, list[str]]  # by interface, each address with its prefix length


def entries(addresses: list[str], family: str) -> list[Json]:
    parsed = [ipaddress.ip_interface(address) for address in addresses]
    own = [address for address in parsed if f"ipv{address.version}" == family]
    return [{"ip": str(address.ip), "prefix-length": address.network.prefixlen} for address in own]


def after_apply(floating: Floating, rule_holders: set[str], desired: Json, before: Config, after: Config) -> Floating:
    """Returns those that still float. It adds to `after` those that nmstate saves, and keeps `rule_holders` current."""
    named = {entry["name"]: entry for entry in desired.get("interfaces") or [] if entry.get("state") != "ignore"}
    holders = _holders(desired, named, before, after, rule_holders)
    left = {}
    for name, addresses in floating.items():
        if name not in after.links or _is_reactivated(name, before, after):
            continue
        if name in holders:
            _save(addresses, after.links[name], named.get(name, {}))
        elif name not in named:
            left[name] = addresses
    return left


def _holders(desired: Json, named: dict[str, Json], before: Config, after: Config, rule_holders: set[str]) -> set[str]:
    """The interfaces whose profiles get routes, rules or resolvers."""
    routes = [route for route in (desired.get("routes") or {}).get("config") or [] if route.get("state") != "absent"]
    routes += [route for route in before.routes if route not in after.routes]
    names = {route.get("next-hop-interface") or "lo" for route in routes}
    addressed = [name for name in named if after.links.get(name, {}).get("ipv4", {}).get("enabled")]
    for rule in (desired.get("route-rules") or {}).get("config") or []:
        if rule.get("state") == "absent":
            names |= rule_holders
        else:
            holder = rule.get("iif") or next(iter(addressed), "lo")
            names.add(holder)
            rule_holders.add(holder)
    if "dns-resolver" in desired and not after.dns.get("server"):
        names.add(next(iter(addressed), "br-ex"))
    return names


def _is_reactivated(name: str, before: Config, after: Config) -> bool:
    old, new = before.links[name], after.links[name]
    modes = [link.get("link-aggregation", {}).get("mode") for link in (old, new)]
    if modes[0] != modes[1] or old.get("controller") != new.get("controller"):
        return True
    parent = parent_of(new)
    if parent not in before.links or parent not in after.links:
        return False
    return before.links[parent]["mtu"] != after.links[parent]["mtu"] or _is_reactivated(parent, before, after)


def _save(addresses: list[str], link: Json, entry: Json) -> None:
    """For a family that the document does not state, nmstate starts from what the kernel has."""
    for family in ("ipv4", "ipv6"):
        if family not in entry and link[family]["enabled"]:
            link[family].setdefault("address", []).extend(entries(addresses, family))
