"""nmstate keeps resolvers for the whole node, and leaves a copy in the profile of an addressed interface."""

from __future__ import annotations

from .kube import Json
from .nmstate_ip import FAMILIES
from .nmstate_schema import NmstateError

Copies = set[tuple[str, str]]  # an interface and a family


def merge_dns(saved: Json, change: Json | None) -> Json:
    if change is None:
        return saved
    merged = {**saved, **change}
    return merged if change and any(merged.values()) else {}


def copies_after(copies: Copies, links: dict[str, Json], wanted: list[Json], dns: Json, is_stated: bool) -> Copies:
    """Only a state with no resolver at all clears the copies, and NetworkManager refuses one where IP is off."""
    servers = dns.get("server") or []
    if not servers:
        return set()
    kept = {(name, family) for name, family in copies if name in links and _can_have_ip(links[name], links)}
    for name, family in sorted(kept):
        if not links[name][family]["enabled"]:
            raise NmstateError(
                f"Connection(InvalidProperty):{family}.dns: this property is not allowed for 'method=disabled'"
            )
    if is_stated:
        for family in {FAMILIES[":" in server] for server in servers}:
            names = [entry["name"] for entry in wanted if _can_hold(links[entry["name"]], family)]
            kept.update((name, family) for name in names[:1])
    return kept


def _can_have_ip(link: Json, links: dict[str, Json]) -> bool:
    controller = link.get("controller")
    return not controller or link["type"] == "ovs-interface" or links.get(controller, {}).get("type") == "vrf"


def _can_hold(link: Json, family: str) -> bool:
    return link["type"] != "loopback" and link["state"] == "up" and link[family]["enabled"]
