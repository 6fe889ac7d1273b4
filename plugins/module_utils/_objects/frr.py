"""How frr-k8s reads and merges FRRConfigurations."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from .._base.addresses import canonical_ip, parsed_subnet
from .._base.documents import Json, dicts_at, dig

# The settings that must agree between two descriptions of one neighbor, each with its default.
_NEIGHBOR_FIELDS: Json = {
    "asn": 0,
    "dynamicASN": "",
    "port": 179,
    "sourceaddress": "",
    "ebgpMultiHop": False,
    "dualStackAddressFamily": False,
    "password": "",
    "bfdProfile": "",
}
_TIMERS = {"holdTime": 180.0, "keepaliveTime": 60.0, "connectTime": 60.0}
_SECONDS = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 0.001}
BFD_FIELDS = {  # by the variables' names
    "receive_interval": "receiveInterval",
    "transmit_interval": "transmitInterval",
    "detect_multiplier": "detectMultiplier",
}
OPENSHIFT_NAMESPACE = "openshift-frr-k8s"
SECRET_FIELD = "passwordSecret"
RUNNING_PREFIXES = "runningPrefixes"  # all that is kept of an FRRNodeState's runningConfig


class Setting(NamedTuple):
    vrf: str
    subject: str  # a neighbor or a BFD profile; empty for the router itself
    field: str

    def __str__(self) -> str:
        if self.field == "bfdProfiles":
            return f"BFD profile {self.subject}"
        subject = f"neighbor {self.subject}" if self.subject else "the router"
        return f"{self.field} of {subject} in VRF {self.vrf or 'default'}"


def neighbors(spec: Json) -> Iterator[tuple[Json, Json]]:
    for router in dicts_at(spec, "bgp", "routers"):
        for neighbor in dicts_at(router, "neighbors"):
            yield router, neighbor


def peer_of(neighbor: Json) -> str:
    return canonical_ip(str(neighbor.get("address") or neighbor.get("interface") or ""))


def vrf_of(router: Json) -> str:
    return "" if router.get("vrf") in (None, "default") else str(router["vrf"])


def is_single_hop_ebgp(router: Json, neighbor: Json) -> bool:
    is_internal = neighbor.get("dynamicASN") == "internal" or neighbor.get("asn") == router.get("asn")
    return not (is_internal or neighbor.get("ebgpMultiHop"))


def bfd_profile_of(neighbor: Json, spec: Json) -> Json | None:
    profiles = dicts_at(spec, "bgp", "bfdProfiles")
    return next((profile for profile in profiles if profile.get("name") == neighbor.get("bfdProfile", "")), None)


def secret_names(spec: Json) -> set[str]:
    return {name for _router, neighbor in neighbors(spec) if (name := dig(neighbor, SECRET_FIELD, "name"))}


def settings(spec: Json) -> dict[Setting, Any]:
    """Return every value that another configuration on the same node may not contradict."""
    found: dict[Setting, Any] = {}
    for profile in dicts_at(spec, "bgp", "bfdProfiles"):
        found[Setting("", str(profile.get("name")), "bfdProfiles")] = profile
    for router in dicts_at(spec, "bgp", "routers"):
        found.update({Setting(vrf_of(router), "", key): router[key] for key in ("asn", "id") if router.get(key)})
    for router, neighbor in neighbors(spec):
        values = neighbor_settings(neighbor)
        found.update(zip(_named(vrf_of(router), peer_of(neighbor), tuple(values)), values.values()))
    return found


@lru_cache(maxsize=1024)
def _named(vrf: str, peer: str, fields: tuple[str, ...]) -> tuple[Setting, ...]:
    """Return a neighbor's settings. Every node's generated FRRConfiguration has the same neighbors."""
    return tuple(Setting(vrf, peer, field) for field in fields)


def neighbor_settings(neighbor: Json) -> Json:
    values = {key: neighbor.get(key) or default for key, default in _NEIGHBOR_FIELDS.items()}
    values.update({key: seconds(neighbor.get(key), default) for key, default in _TIMERS.items()})
    values[SECRET_FIELD] = dig(neighbor, SECRET_FIELD, "name") or ""
    return values


def conflicts(ours: dict[Setting, Any], theirs: dict[Setting, Any]) -> list[Setting]:
    return [setting for setting, value in ours.items() if theirs.get(setting, value) != value]


def is_bfd_switch(setting: Setting, ours: dict[Setting, Any], theirs: dict[Setting, Any]) -> bool:
    """Return whether a BFD profile conflicts with none, which frr-k8s merges from 0.0.23 and OpenShift 4.23."""
    return setting.field == "bfdProfile" and not (ours[setting] and theirs[setting])


@lru_cache(maxsize=16384)
def canonical_prefix(text: str) -> str:
    return str(parsed_subnet(text) or text)


def running_prefixes(config: str) -> dict[str, tuple[str, ...]]:
    """Return the `network` statements of FRR's running configuration, by VRF."""
    routers = re.findall(r"^router bgp \S+(?: vrf (\S+))?.*\n((?:[ !].*\n)*)", config, re.MULTILINE)
    return {
        vrf_of({"vrf": vrf}): tuple(map(canonical_prefix, re.findall(r"^ +network (\S+)", body, re.MULTILINE)))
        for vrf, body in routers
    }


def seconds(duration: Any, default: float) -> float:
    if duration is None:
        return default
    return sum(float(amount) * _SECONDS[unit] for amount, unit in re.findall(r"(\d+\.?\d*)(ms|h|m|s)", str(duration)))


def without_defaults(spec: Json) -> Json:
    """Return the spec less what the API server fills in, so that wanted and stored can be compared."""
    routers = [
        {**router, "neighbors": [_neighbor_without_defaults(neighbor) for neighbor in dicts_at(router, "neighbors")]}
        for router in dicts_at(spec, "bgp", "routers")
    ]
    return {**spec, "bgp": {**(spec.get("bgp") or {}), "routers": routers}}


def _neighbor_without_defaults(neighbor: Json) -> Json:
    defaults = {"addressFamilies": ["unicast"], "disableMP": False, "dualStackAddressFamily": False}
    plain = {key: value for key, value in neighbor.items() if key not in defaults or value != defaults[key]}
    for direction in ("toAdvertise", "toReceive"):
        allowed = dig(plain, direction, "allowed")
        if isinstance(allowed, dict):
            plain[direction] = {**plain[direction], "allowed": {"mode": "filtered", **allowed}}
    return plain
