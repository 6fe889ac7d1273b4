"""OVS bridges. They live in OVS's database and not in the kernel, so one may share its name with an interface."""

from __future__ import annotations

from .kube import Json


def is_ovs_bridge(entry: Json, bridges: dict[str, Json]) -> bool:
    if "type" in entry:
        return bool(entry["type"] == "ovs-bridge")
    return entry["name"] in bridges


def merge_ovs_bridge(saved: Json, change: Json) -> None:
    """`allow-extra-patch-ports` is not stored."""
    options = saved["options"] = {"stp": False, **saved.get("options", {}), **change.get("options", {})}
    if not isinstance(options["stp"], dict):
        options["stp"] = {"enabled": options["stp"]}
    saved["port"] = change.get("port", change.get("ports", saved.get("port", [])))


def members(bridge: Json) -> list[str]:
    """A port may be a bond of several interfaces."""
    return [each["name"] for port in bridge["port"] for each in port.get("link-aggregation", {}).get("port", [port])]


def report_ovs_bridge(name: str, saved: Json, attached: list[str]) -> Json:
    others = [{"name": port} for port in attached if port not in members(saved)]
    return {"name": name, "type": "ovs-bridge", "state": "up", "bridge": {**saved, "port": saved["port"] + others}}
