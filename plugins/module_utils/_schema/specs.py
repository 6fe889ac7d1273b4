"""Upstream specs as people type them: YAML's misreadings are refused, and survey text gets its type back."""

from __future__ import annotations

import re
from typing import Any

from .._base.documents import Json, truth
from .._base.findings import Finding
from .._base.names import NAME_LIMIT
from . import values
from .schema import BadValueError, BadValuesError, as_dict, as_text, is_blank
from .shapes import check_shapes, is_capture

_NUMBERS = {
    *("mtu", "prefix-length", "table-id", "route-table-id", "route-table", "metric", "total-vfs", "maxUnavailable"),
    *("miimon", "updelay", "downdelay", "arp_interval", "min_links", "tag", "id", "port", "priority"),
    *("asn", "localPref", "le", "ge", "receiveInterval", "transmitInterval", "echoInterval", "detectMultiplier"),
    *("minimumTtl", "hostSubnet", "vni"),
}
_SWITCHES = {
    *("enabled", "dhcp", "autoconf", "auto-gateway", "auto-dns", "auto-routes"),
    *("disableMP", "ebgpMultiHop", "enableGracefulRestart", "dualStackAddressFamily", "echoMode", "passiveMode"),
}
_INTERFACE_NAMES = {"base-iface", "controller", "next-hop-interface", "copy-mac-from"}
_TEXTS = {
    *_INTERFACE_NAMES,
    *("name", "mac-address", "ad_actor_system", "primary", "ip", "next-hop-address", "description"),
    *("community", "routeTarget", "vrf", "address", "password"),
    *("master", "cniVersion", "permanent-mac-address", "cidr", "destination"),
}
_VERBATIM = ("description", "password")
# By their paths, since a CNI plugin has keys of the same names and spells their values otherwise.
_LISTS = re.compile(
    r"(^|\.desiredState)\.(interfaces|routes\.config)$|\.link-aggregation\.port$|\]\.ipv[46]\.address$"
    r"|^\.network\.\w+\.subnets$|^\.bgp\.routers(\[\d+\]\.(neighbors|prefixes))?$"
)
_CAPITALISED = re.compile(r"^\.network\.(topology|\w+\.role)$")

# The upstream meaning of a missing key, where that is too much to read into a blank.
SPEC_ABSENCES = {
    "nodeSelector": "every node",
    "nodeSelector.matchLabels": "any labels",
    "nodeSelector.matchExpressions": "any labels",
    "namespaceSelector.matchLabels": "any labels",
    "namespaceSelector.matchExpressions": "any labels",
    "network.localnet.vlan": "untagged",
    "network.localnet.subnets": "that no addresses are assigned",
}
CNI_ABSENCES = {
    "master": "the interface of the node's default route",
    "vlan": "untagged",
    "vlanId": "untagged",
    "vlanID": "untagged",
}


def spec(value: Any) -> Json:
    problems: list[Finding] = []
    clean = _clean(as_dict(value), "", "", problems)
    problems += check_shapes(clean)
    if problems:
        raise BadValuesError(problems)
    return dict(clean)


def _clean(value: Any, key: str, path: str, problems: list[Finding]) -> Any:
    try:
        if not isinstance(value, list) and _LISTS.search(path) and not is_capture(value):
            value = [value]
        return _clean_by_shape(value, key, path, problems)
    except BadValueError as error:
        # A password that YAML took for a number is still a password.
        message = "YAML did not read this as text" if key == "password" else str(error)
        problems.append(Finding(error.code, f"{path}: {message}", error.fix))
        return None


def _clean_by_shape(value: Any, key: str, path: str, problems: list[Finding]) -> Any:
    if key == "passwordSecret":
        return _secret_reference(value, path, problems)
    if _holds_labels(value, key):
        return values.labels(value)
    if isinstance(value, dict):
        stated = {str(name): item for name, item in value.items() if item is not None}
        return {name: _clean(item, name, f"{path}.{name}", problems) for name, item in stated.items()}
    if isinstance(value, list):
        inner = "name" if key in ("port", "ports", "slaves") else ""
        return [_clean(item, inner, f"{path}[{at}]", problems) for at, item in enumerate(value) if item is not None]
    return _scalar(value, key, path)


def _secret_reference(value: Any, path: str, problems: list[Finding]) -> Any:
    """Check a reference to a Secret. The password itself may have been typed here, so no refusal quotes it."""
    if not isinstance(value, dict):
        raise BadValueError("this is not a reference to a Secret", "Put the password in a Secret, and give its name.")
    if not is_blank(value.get("name")):
        values.secret_name(value["name"])
    return _clean(value, "", path, problems)


def _holds_labels(value: Any, key: str) -> bool:
    is_flat = isinstance(value, dict) and not {"matchLabels", "matchExpressions"} & set(value)
    return key == "matchLabels" or (key == "nodeSelector" and is_flat)


def _scalar(value: Any, key: str, path: str) -> Any:
    if path.startswith(".capture."):
        return str(value)  # an expression, under a name that the user chose
    # Among a CNI plugin's capabilities, mac is a switch.
    if key in _TEXTS or (key == "mac" and not isinstance(value, bool)):
        return _text(value, key, path)
    if isinstance(value, str):
        return _typed(value, key, path)
    return value if isinstance(value, (int, float)) else str(value)


def _text(value: Any, key: str, path: str) -> str:
    text = as_text(value)
    if key == "base-iface" or re.search(r"interfaces\[\d+\]\.name$", path):
        return _checked_name(text)
    return str(value) if key in _VERBATIM else text


def _typed(value: str, key: str, path: str) -> Any:
    """Text that stands for a keyword, a number or a switch."""
    text = value.strip()
    if _CAPITALISED.search(path):
        return text.capitalize()
    if path.endswith(".link-aggregation.mode") and not is_capture(text):
        return text.lower()
    if key in _NUMBERS and re.fullmatch(r"[0-9]{1,10}", text):
        return int(text)
    if key in _SWITCHES and text.lower() in ("true", "false", "yes", "no"):
        return truth(text)
    return value


def _checked_name(name: str) -> str:
    # Open vSwitch's patch ports have no kernel device.
    is_exempt = is_capture(name) or name.startswith("patch")
    return name if is_exempt or len(name) <= NAME_LIMIT else values.interface_name(name)


def from_manifest(given: Json) -> Json:
    """Return a list entry as options. The entry may be a whole manifest."""
    metadata = given.get("metadata")
    if not isinstance(metadata, dict):
        return given
    kept = {key: metadata[key] for key in ("name", "namespace", "labels", "annotations") if key in metadata}
    return {**kept, **{key: value for key, value in given.items() if key not in ("apiVersion", "metadata", "status")}}
