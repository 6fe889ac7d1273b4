"""The shapes of the parts of upstream's specs that the engine reads. The rest is for the API server and nmstate."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base.findings import Finding

# A shape is _VALUE, _NUMBER, a list of one shape, or a mapping of the keys that have a shape.
_VALUE = "a single value"
_NUMBER = "a whole number"


def _values(*keys: str) -> dict[str, Any]:
    return dict.fromkeys(keys, _VALUE)


_IP = {**_values("enabled", "dhcp", "autoconf"), "address": [_values("ip", "prefix-length")]}
_PORT = {"name": _VALUE, "vlan": {"trunk-tags": [{"id-range": {}}]}, "link-aggregation": {}}
_INTERFACE = {
    **_values("name", "type", "state", "controller", "mtu", "mac-address", "identifier", "description"),
    "ipv4": _IP,
    "ipv6": _IP,
    "vlan": _values("base-iface", "id"),
    "link-aggregation": {"mode": _VALUE, "options": {}, "port": [_VALUE], "ports": [_VALUE]},
    "bridge": {"options": {}, "port": [_PORT], "ports": [_PORT]},
    "vrf": {"route-table-id": _VALUE, "port": [_VALUE]},
    "ethernet": {"sr-iov": {"total-vfs": _VALUE}},
}
_ROUTE = _values("destination", "next-hop-address", "next-hop-interface", "table-id", "metric", "state", "vrf-name")
_STATE = {
    "description": _VALUE,
    "interfaces": [_INTERFACE],
    "routes": {"config": [_ROUTE]},
    "route-rules": {"config": [_values("ip-from", "ip-to", "priority", "route-table", "state")]},
    "dns-resolver": {"config": {"server": [_VALUE], "search": [_VALUE]}},
    "ovn": {"bridge-mappings": [_values("localnet", "bridge", "state")]},
}
_SELECTOR = {"matchLabels": {}, "matchExpressions": [{**_values("key", "operator"), "values": [_VALUE]}]}
_VNI = _values("vni", "routeTarget")
_NETWORK = {
    **_values("topology", "transport"),
    "layer2": {**_values("role", "mtu"), "subnets": [_VALUE]},
    "layer3": {**_values("role", "mtu"), "subnets": [{"cidr": _VALUE, "hostSubnet": _NUMBER}]},
    "localnet": {**_values("role", "mtu", "physicalNetworkName"), "subnets": [_VALUE]},
    "evpn": {"vtep": _VALUE, "macVRF": _VNI, "ipVRF": _VNI},
}
_NEIGHBOR = {
    **_values("address", "interface", "asn", "dynamicASN", "port", "bfdProfile", "password"),
    **_values("holdTime", "keepaliveTime", "connectTime", "sourceaddress"),
    "passwordSecret": _values("name"),
    "toReceive": {"allowed": {"prefixes": [_values("prefix", "ge", "le")]}},
    "toAdvertise": {"allowed": {"prefixes": [_VALUE]}},
}
_ROUTER = {**_values("asn", "id", "vrf"), "neighbors": [_NEIGHBOR], "prefixes": [_VALUE]}
# The specs of the different kinds have no key in common but the node selector.
_SPEC = {
    **_STATE,
    "desiredState": _STATE,
    "capture": {},
    "maxUnavailable": _VALUE,
    "nodeSelector": _SELECTOR,
    "namespaceSelector": _SELECTOR,
    "network": _NETWORK,
    "bgp": {"routers": [_ROUTER], "bfdProfiles": [_values("name")]},
    **_values("type", "master", "device", "cniVersion", "deviceType", "driver"),
}


def check_shapes(spec: Any) -> Iterator[Finding]:
    """Check the types within a spec. Each message starts with the path within the spec."""
    return _check(spec, _SPEC, "")


def _check(value: Any, shape: Any, path: str) -> Iterator[Finding]:
    if value is None or (is_capture(value) and path.startswith(".desiredState.")):
        return
    if shape == _NUMBER and not isinstance(value, int):
        yield Finding("invalid-value", f"{path}: {_NUMBER} is expected")
    elif _form(value) != _form(shape):
        # The value is not quoted: it may be a secret that was put in the wrong place.
        yield Finding("invalid-value", f"{path}: {_form(value)} is given where {_form(shape)} is expected")
    elif isinstance(shape, list):
        for index, item in enumerate(value):
            yield from _check(item, shape[0], f"{path}[{index}]")
    elif isinstance(shape, dict):
        for key in filter(shape.__contains__, value):
            yield from _check(value[key], shape[key], f"{path}.{key}")


def is_capture(value: Any) -> bool:
    """Return whether the value is a capture, whose content is not known until a node fills it in."""
    return isinstance(value, str) and "{{" in value


def _form(value: Any) -> str:
    if isinstance(value, dict):
        return "a mapping"
    return "a list" if isinstance(value, list) else _VALUE
