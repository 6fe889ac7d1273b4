"""frr-k8s' merge of all the FRRConfigurations that select one node. No I/O."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .kube import Json, name_of

UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class MergeError(Exception):
    pass


@dataclass
class Neighbor:
    settings: Json  # everything on which two objects must agree, by the name used in errors
    bfd_profile: str = ""
    advertised: set[str] = field(default_factory=set)
    received: set[str] = field(default_factory=set)  # as in a prefix list, or "any"
    communities: set[tuple[str, str]] = field(default_factory=set)  # each with a prefix that has it
    graceful_restart: bool = False  # not compared: the first object wins
    unnumbered: bool = False

    def accepts(self, route: str) -> bool:
        return any(rule == "any" or _matches(rule, route) for rule in self.received)


@dataclass
class Router:
    asn: int
    id: str = ""
    prefixes: set[str] = field(default_factory=set)
    neighbors: dict[str, Neighbor] = field(default_factory=dict)


def _seconds(duration: str) -> int:
    return int(sum(float(count) * UNITS[unit] for count, unit in re.findall(r"([\d.]+)(ms|s|m|h)", duration)))


def _matches(rule: str, route: str) -> bool:
    prefix, *words = rule.split()
    outer, inner = ipaddress.ip_network(prefix), ipaddress.ip_network(route)
    bounds = dict(zip(words[::2], map(int, words[1::2]), strict=True))
    longest = bounds.get("le", outer.max_prefixlen if bounds else outer.prefixlen)
    return inner.network_address in outer and bounds.get("ge", outer.prefixlen) <= inner.prefixlen <= longest


def merge(configs: list[Json], password_in: Callable[[str], str]) -> dict[str, Router]:
    """The routers by VRF. `password_in` looks a secret up by name, or raises MergeError."""
    routers: dict[str, Router] = {}
    profiles: dict[str, Json] = {}
    for config in configs:
        bgp = config.get("spec", {}).get("bgp", {})
        own_profiles = {profile["name"]: profile for profile in bgp.get("bfdProfiles", [])}
        for name, profile in own_profiles.items():
            if profiles.setdefault(name, profile) != profile:
                raise MergeError(f"duplicate bfd profile name {name} with different values")
        for entry in bgp.get("routers", []):
            vrf = entry.get("vrf", "")
            router = routers.setdefault(vrf, Router(entry["asn"]))
            if router.asn != entry["asn"]:
                raise MergeError(f"different asns ({router.asn} != {entry['asn']}) specified for same vrf: {vrf}")
            router.id = router.id or entry.get("id", "")
            if entry.get("id", router.id) != router.id:
                raise MergeError(f"different router ids ({router.id} != {entry['id']}) specified for same vrf: {vrf}")
            router.prefixes.update(entry.get("prefixes", []))
            for spec in entry.get("neighbors", []):
                if spec.get("bfdProfile") and spec["bfdProfile"] not in own_profiles:
                    raise MergeError(f"{name_of(config)} references non existing BFDProfile {spec['bfdProfile']}")
                _add(router, vrf, _address(spec), _neighbor(spec, entry.get("prefixes", []), password_in))
    return routers


def _address(spec: Json) -> str:
    try:
        return str(spec.get("interface") or ipaddress.ip_address(spec.get("address", "")))
    except ValueError:
        raise MergeError(f"neighbor has no interface and an invalid address {spec.get('address')!r}") from None


def _neighbor(spec: Json, prefixes: list[str], password_in: Callable[[str], str]) -> Neighbor:
    where, secret = f"neighbor {_address(spec)}", spec.get("passwordSecret", {}).get("name")
    hold, keepalive = _seconds(spec.get("holdTime", "180s")), _seconds(spec.get("keepaliveTime", "60s"))
    sending, receiving = (spec.get(key, {}).get("allowed", {}) for key in ("toAdvertise", "toReceive"))
    faults = {
        "needs exactly one of asn and dynamicASN": bool(spec.get("asn")) == bool(spec.get("dynamicASN")),
        "has both Address and Interface specified": spec.get("address") and spec.get("interface"),
        "specifies both cleartext password and secret ref": secret and spec.get("password"),
        "has one of KeepaliveTime/HoldTime but not the other": ("holdTime" in spec) != ("keepaliveTime" in spec),
        "has an invalid hold time: must be 0 or >=3s": 0 < hold < 3,
        "has an invalid keepaliveTime: must be lower than holdTime": keepalive > hold,
        "is sent a prefix that the router does not have": set(sending.get("prefixes", [])) - set(prefixes),
    }
    for message, found in faults.items():
        if found:
            raise MergeError(f"{where} {message}")
    settings = {
        "asns": spec.get("asn") or spec["dynamicASN"],
        "ports": spec.get("port", 179),
        "source addresses": spec.get("sourceaddress", ""),
        "passwords": password_in(secret) if secret else spec.get("password", ""),
        "ebgp-multihop settings": spec.get("ebgpMultiHop", False),
        "address families": spec.get("dualStackAddressFamily", False),
        "hold times": hold,
        "keepalive times": keepalive,
        "connect times": _seconds(spec.get("connectTime", "60s")),
    }
    advertised = prefixes if sending.get("mode") == "all" else sending.get("prefixes", [])
    received = ["any"] if receiving.get("mode") == "all" else map(_rule, receiving.get("prefixes", []))
    carried = {prefix for prefix in advertised if "address" not in spec or (":" in prefix) == (":" in spec["address"])}
    return Neighbor(
        settings,
        spec.get("bfdProfile", ""),
        set(advertised),
        set(received),
        _communities(spec, carried),
        spec.get("enableGracefulRestart", False),
        "interface" in spec,
    )


def _rule(selector: Json) -> str:
    """frr-k8s checks the order of the lengths, and leaves their size to FRR."""
    bounds = {bound: selector[bound] for bound in ("ge", "le") if bound in selector}
    lengths = [ipaddress.ip_network(selector["prefix"], strict=False).prefixlen, *bounds.values()]
    if lengths != sorted(lengths):
        raise MergeError(f"invalid selector lengths for {selector['prefix']}: {bounds}")
    return " ".join([selector["prefix"], *(f"{bound} {length}" for bound, length in bounds.items())])


def _communities(spec: Json, advertised: set[str]) -> set[tuple[str, str]]:
    tagged = set()
    for tag in spec.get("toAdvertise", {}).get("withCommunity", []):
        community = tag.get("community", "")
        is_short = re.fullmatch(r"\d+:\d+", community) and max(map(int, community.split(":"))) < 2**16
        if not is_short and not re.fullmatch(r"large(:\d+){3}", community):
            raise MergeError(f"invalid community {community}")
        for prefix in tag.get("prefixes", []):
            if prefix not in advertised:
                raise MergeError(f"prefix {prefix} has community {community}, but is not sent to the neighbor")
            tagged.add((community, prefix))
    return tagged


def reload_error(routers: dict[str, Router]) -> str:
    """What frr-k8s admits and FRR then refuses."""
    rules = (rule for router in routers.values() for peer in router.neighbors.values() for rule in peer.received)
    for rule in sorted(rules):
        if ":" not in rule and any(int(length) > 32 for length in rule.split()[2::2]):
            return f"% Unknown command: ip prefix-list permit {rule}"
    return ""


def _add(router: Router, vrf: str, address: str, new: Neighbor) -> None:
    old, where = router.neighbors.setdefault(address, new), f"neighbor {address} at vrf {vrf}"
    for what, value in new.settings.items():
        if old.settings[what] != value:
            raise MergeError(f"multiple {what} specified for {where}")
    if old.bfd_profile and new.bfd_profile and old.bfd_profile != new.bfd_profile:
        raise MergeError(f"multiple bfd profiles specified for {where}")
    old.bfd_profile = old.bfd_profile or new.bfd_profile
    old.advertised |= new.advertised
    old.received |= new.received
    old.communities |= new.communities


def running_config(node: str, routers: dict[str, Router], vrfs: list[str]) -> str:
    lines = ["Building configuration...", "", "Current configuration:", "!", f"hostname {node}", "!", *vrfs]
    for vrf, router in sorted(routers.items()):
        lines.append(f"router bgp {router.asn}" + (f" vrf {vrf}" if vrf else ""))
        if router.id:
            lines.append(f" bgp router-id {router.id}")
        for address, neighbor in sorted(router.neighbors.items()):
            settings = neighbor.settings
            timers = f"{settings['keepalive times']} {settings['hold times']}"
            statements = {
                f"{'interface ' if neighbor.unnumbered else ''}remote-as {settings['asns']}": True,
                "graceful-restart": neighbor.graceful_restart,
                f"bfd profile {neighbor.bfd_profile}": neighbor.bfd_profile,
                "password <retracted>": settings["passwords"],
                "ebgp-multihop": settings["ebgp-multihop settings"],
                f"timers {timers}": timers != "60 180",
            }
            lines += [f" neighbor {address} {text}" for text, present in statements.items() if present]
        for version in (4, 6):
            if own := sorted(prefix for prefix in router.prefixes if (":" in prefix) == (version == 6)):
                networks = [f"  network {prefix}" for prefix in own]
                lines += [" !", f" address-family ipv{version} unicast", *networks, " exit-address-family"]
        lines += ["exit", "!"]
    return "\n".join([*lines, "end", ""])
