"""Linux bridges: the handler's default trunk, what nmstate saves of a bridge, and how it reports one."""

from __future__ import annotations

import copy
import itertools

from .kube import Json
from .nmstate_schema import NmstateError

_EVERY_VLAN = {"mode": "trunk", "trunk-tags": [{"id-range": {"min": 2, "max": 4094}}]}
_DEFAULT_VLAN = 1


def with_default_trunks(desired: Json) -> Json:
    """The handler lets every VLAN through a port that has no `vlan` key. It goes by these very words."""
    rendered = copy.deepcopy(desired)
    for entry in rendered.get("interfaces") or []:
        if (entry.get("type"), entry.get("state")) == ("linux-bridge", "up"):
            for port in (entry.get("bridge") or {}).get("port") or []:
                port.setdefault("vlan", copy.deepcopy(_EVERY_VLAN))
    return rendered


def overlaid(saved: object, change: object) -> object:
    """nmstate keeps each nested key that is not restated."""
    if not (isinstance(saved, dict) and isinstance(change, dict)):
        return change
    return {**saved, **{key: overlaid(saved.get(key), value) for key, value in change.items()}}


def merge_bridge(saved: Json, change: Json) -> None:
    """`saved` has the options, and under `vlans` each port's setting."""
    saved["options"] = overlaid({"stp": {"enabled": True}, **saved.get("options", {})}, change.get("options", {}))
    for port in change.get("port", change.get("ports")) or []:
        if "vlan" in port:
            _check_vlan(port["name"], port["vlan"])
            saved.setdefault("vlans", {})[port["name"]] = port["vlan"]


def _check_vlan(port: str, vlan: Json) -> None:
    is_trunk = vlan.get("mode") == "trunk"
    if is_trunk != bool(vlan.get("trunk-tags")):
        raise NmstateError(f"Bridge port {port}: trunk mode and trunk-tags need each other")
    if is_trunk and vlan.get("tag") and not vlan.get("enable-native"):
        raise NmstateError(f"Bridge port {port}: a trunk cannot have a tag without enable-native")


def report_bridge(saved: Json, ports: list[str]) -> Json:
    vlans = saved.get("vlans", {})
    listed = [{"name": name, **({"vlan": _report_vlan(vlans[name])} if vlans.get(name) else {})} for name in ports]
    return {"options": saved.get("options", {"stp": {"enabled": True}}), "port": listed}


def _report_vlan(vlan: Json) -> Json:
    tag = {"tag": int(vlan["tag"])} if vlan.get("tag") else {}
    if vlan.get("mode") != "trunk":
        return {"mode": "access", **tag, "trunk-tags": []}
    ids = {number for entry in vlan["trunk-tags"] for number in _ids(entry)} - {_DEFAULT_VLAN, tag.get("tag")}
    return {"mode": "trunk", "enable-native": bool(tag), **tag, "trunk-tags": _runs(sorted(ids))}


def _ids(entry: Json) -> range:
    span = entry.get("id-range") or {"min": entry["id"], "max": entry["id"]}
    return range(int(span["min"]), int(span["max"]) + 1)


def _runs(ids: list[int]) -> list[Json]:
    """The kernel knows a set of ids, and not how it was spelt."""
    runs: list[Json] = []
    for _, pairs in itertools.groupby(enumerate(ids), key=lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        runs.append({"id": run[0]} if len(run) == 1 else {"id-range": {"min": run[0], "max": run[-1]}})
    return runs
