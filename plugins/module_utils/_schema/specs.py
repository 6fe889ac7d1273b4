"""Upstream specs as people type them: YAML's misreadings are refused, and survey text gets its type back."""

from __future__ import annotations

import re
from typing import Any

from .._base.documents import Json, truth
from .._base.findings import Finding
from .._base.names import NAME_LIMIT
from .._objects.frr import SECRET_FIELD
from . import values
from .schema import BadValueError, BadValuesError, as_dict, as_text, is_blank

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


def spec(value: Any) -> Json:
    problems: list[Finding] = []
    clean = _clean(as_dict(value), "", "", problems)
    if problems:
        raise BadValuesError(problems)
    return dict(clean)


def _clean(value: Any, key: str, path: str, problems: list[Finding]) -> Any:
    try:
        if not isinstance(value, list) and _LISTS.search(path) and not _is_capture(value):
            value = [value]
        if key == SECRET_FIELD:
            return _secret_reference(value, path, problems)
        if key == "matchLabels" or (key == "nodeSelector" and _is_flat(value)):
            return values.labels(value)
        if isinstance(value, dict):
            stated = {str(name): item for name, item in value.items() if item is not None}
            return {name: _clean(item, name, f"{path}.{name}", problems) for name, item in stated.items()}
        if isinstance(value, list):
            inner = "name" if key in ("port", "ports", "slaves") else ""
            return [_clean(item, inner, f"{path}[{at}]", problems) for at, item in enumerate(value)]
        return _scalar(value, key, path)
    except BadValueError as error:
        # A password that YAML took for a number is still a password.
        message = "YAML did not read this as text" if key == "password" else str(error)
        problems.append(Finding(error.code, f"{path}: {message}", error.fix))
        return None


def _secret_reference(value: Any, path: str, problems: list[Finding]) -> Any:
    """The password itself may have been typed here, so no refusal quotes it."""
    if not isinstance(value, dict):
        raise BadValueError("this is not a reference to a Secret", "Put the password in a Secret, and give its name.")
    if not is_blank(value.get("name")):
        values.secret_name(value["name"])
    return _clean(value, "", path, problems)


def _is_capture(value: Any) -> bool:
    """What it stands for is not known until a node fills it in."""
    return isinstance(value, str) and "{{" in value


def _is_flat(value: Any) -> bool:
    return isinstance(value, dict) and not {"matchLabels", "matchExpressions"} & set(value)


def _scalar(value: Any, key: str, path: str) -> Any:
    # Among a CNI plugin's capabilities, mac is a switch.
    if key in _TEXTS or (key == "mac" and not isinstance(value, bool)):
        text = as_text(value)
        is_name = re.search(r"interfaces\[\d+\]\.name$", path) or key == "base-iface"
        return _checked_name(text) if is_name else value if key in _VERBATIM else text
    if isinstance(value, str) and _CAPITALISED.search(path):
        return value.strip().capitalize()
    if isinstance(value, str) and path.endswith(".link-aggregation.mode") and not _is_capture(value):
        return value.strip().lower()
    if isinstance(value, str) and key in _NUMBERS and re.fullmatch(r"[0-9]{1,10}", value.strip()):
        return int(value)
    if isinstance(value, str) and key in _SWITCHES and value.strip().lower() in ("true", "false", "yes", "no"):
        return truth(value.strip())
    return value if isinstance(value, (str, int, float)) else str(value)


def _checked_name(name: str) -> str:
    # Open vSwitch's patch ports have no kernel device.
    is_exempt = _is_capture(name) or name.startswith("patch")
    return name if is_exempt or len(name) <= NAME_LIMIT else values.interface_name(name)


def from_manifest(given: Json) -> Json:
    """A list entry may be a whole manifest."""
    metadata = given.get("metadata")
    if not isinstance(metadata, dict):
        return given
    kept = {key: metadata[key] for key in ("name", "namespace", "labels", "annotations") if key in metadata}
    return {**kept, **{key: value for key, value in given.items() if key not in ("apiVersion", "metadata", "status")}}
