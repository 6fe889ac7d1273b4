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
    received: set[str] = field(default_factory=set)  # prefixes, or "any"


@dataclass
class Router:
    asn: int
    id: str = ""
    prefixes: set[str] = field(default_factory=set)
    neighbors: dict[str, Neighbor] = field(default_factory=dict)


def _seconds(duration: str) -> int:
    return int(sum(float(count) * UNITS[unit] for count, unit in re.findall(r"([\d.]+)(ms|s|m|h)", duration)))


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
    received = ["any"] if receiving.get("mode") == "all" else [rule["prefix"] for rule in receiving.get("prefixes", [])]
    return Neighbor(settings, spec.get("bfdProfile", ""), set(advertised), set(received))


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


def running_config(node: str, routers: dict[str, Router]) -> str:
    lines = ["Building configuration...", "", "Current configuration:", "!", f"hostname {node}", "!"]
    for vrf, router in sorted(routers.items()):
        lines.append(f"router bgp {router.asn}" + (f" vrf {vrf}" if vrf else ""))
        for address, neighbor in sorted(router.neighbors.items()):
            settings = neighbor.settings
            timers = f"{settings['keepalive times']} {settings['hold times']}"
            statements = {
                f"remote-as {settings['asns']}": True,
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
