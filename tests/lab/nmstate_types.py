"""What is particular to the rarer types of link: their parents, their limits and their reports."""

from __future__ import annotations

from .kube import Json
from .nmstate_nics import Links, report_functions
from .nmstate_schema import SECTIONS, NmstateError

_HIDDEN = "<_password_hid_by_nmstate>"
_SECRETS = {"macsec": ("mka-cak",), "libreswan": ("psk",), "802.1x": ("password", "private-key-password")}
_FEATURES = {"gro": "rx-gro", "lro": "rx-lro", "tso": "tx-tcp-segmentation"}


def parent_of(link: Json) -> str | None:
    return link.get(SECTIONS.get(link["type"], ""), {}).get("base-iface") or None


def is_hardware(link: Json) -> bool:
    return link["type"] == "ethernet" or (link["type"] == "infiniband" and not parent_of(link))


def check_type(links: Links, link: Json) -> None:
    name, parent = link["name"], parent_of(link)
    if parent and parent not in links:
        raise NmstateError(f"Failed to find parent {parent} of interface {name}")
    if link["type"] == "loopback" and not link["ipv4"]["enabled"]:
        raise NmstateError("Loopback interface cannot have IPv4 disabled")


def check_infiniband_ports(links: Links) -> None:
    for link in links.values():
        controller = links.get(link.get("controller", "")) if link["type"] == "infiniband" else None
        if controller is None or controller["type"] == "vrf":
            continue
        if controller.get("link-aggregation", {}).get("mode") != "active-backup":
            raise NmstateError(f"InfiniBand interface {link['name']} can only be a port of an active-backup bond")


def name_features(entry: Json) -> None:
    """nmstate takes ethtool's own words, and keeps the kernel's."""
    if features := entry.get("ethtool", {}).get("feature"):
        entry["ethtool"]["feature"] = {_FEATURES.get(name, name): value for name, value in features.items()}


def finish_report(report: Json) -> None:
    for section, keys in _SECRETS.items():
        for key in report.get(section, {}).keys() & keys:
            report[section][key] = _HIDDEN
    if sriov := report.get("ethernet", {}).get("sr-iov"):
        sriov["vfs"] = report_functions(report["name"], sriov)
    if infiniband := report.get("infiniband"):
        infiniband["pkey"] = f"{int(str(infiniband.get('pkey', '0xffff')), 0):#06x}"
    report.pop("copy-mac-from", None)
