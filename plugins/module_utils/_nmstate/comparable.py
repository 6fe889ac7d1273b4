"""An entry as the general rule compares it: in the report's spelling, less what is write-only or has its own rule."""

from __future__ import annotations

from collections.abc import Callable

from .._base.addresses import FAMILIES
from .._base.documents import Json, truth, unknown_keys
from .links.base import LinkType

_OWN_RULE = ("name", "type", "state", "controller", "mtu", "mac-address")
# Two policies may describe one interface differently, and neither is wrong.
_NO_SETTING = ("description", "identifier", "profile-name", "copy-mac-from")
_READ_ONLY = ("min-mtu", "max-mtu", "driver", "permanent-mac-address", "pci-address")
_OMITTED_KEYS = frozenset((*_OWN_RULE, *_NO_SETTING, *_READ_ONLY))

_PLAIN_KEYS = {"enabled", "address", "dhcp", "autoconf"}
_DYNAMIC_ONLY = ("auto", "dhcp")
_DEFAULT_METRIC = "-1"
# ethtool's own words for a feature, by the kernel's name.
_FEATURES = {
    "rx-checksum": ("rx", "rx-checksumming"),
    "rx-gro": ("gro", "generic-receive-offload"),
    "rx-hashing": ("rxhash", "receive-hashing"),
    "rx-lro": ("lro", "large-receive-offload"),
    "rx-ntuple-filter": ("ntuple", "ntuple-filters"),
    "rx-vlan-hw-parse": ("rxvlan", "rx-vlan-offload"),
    "tx-generic-segmentation": ("gso", "generic-segmentation-offload"),
    "tx-tcp-segmentation": ("tso", "tcp-segmentation-offload"),
    "tx-udp-fragmentation": ("ufo",),
    "tx-vlan-hw-insert": ("txvlan", "tx-vlan-offload"),
}
_KERNEL_FEATURE = {word: name for name, words in _FEATURES.items() for word in words}


def comparable(entry: Json, link_type: LinkType) -> Json:
    settings = {}
    for key, value in entry.items():
        if key in _OMITTED_KEYS:
            continue
        rule = link_type.comparable if key == link_type.section else _COMMON.get(key)
        kept = rule(value) if rule and isinstance(value, dict) else value
        if kept != {}:
            settings[key] = kept
    return settings


def _ip(section: Json) -> Json:
    if _is_plain(section):
        return {}
    if not truth(section.get("enabled", True)):
        return {}
    settings = unknown_keys(section, ("enabled", "address", "allow-extra-address"))
    if not (truth(section.get("dhcp")) or truth(section.get("autoconf"))):
        settings = {key: value for key, value in settings.items() if not str(key).startswith(_DYNAMIC_ONLY)}
    return {key: value for key, value in settings.items() if str(value) not in (_DEFAULT_METRIC, "::")}


def _is_plain(section: Json) -> bool:
    """Return whether the section needs no conversion. Most do not, so a rerun spends nothing on them."""
    return section.keys() <= _PLAIN_KEYS and not (section.get("dhcp") or section.get("autoconf"))


def _ethtool(section: Json) -> Json:
    settings = dict(section)
    if isinstance(features := section.get("feature"), dict):
        settings["feature"] = {_KERNEL_FEATURE.get(name, name): value for name, value in features.items()}
    # A negotiated value is not the one that was asked for.
    for key, switch in (("pause", "autoneg"), ("fec", "auto")):
        if isinstance(section.get(key), dict) and truth(section[key].get(switch)):
            settings[key] = {switch: True}
    return settings


def _lldp(section: Json) -> Json:
    return unknown_keys(section, ("neighbors",))


_COMMON: dict[str, Callable[[Json], Json]] = {**dict.fromkeys(FAMILIES, _ip), "ethtool": _ethtool, "lldp": _lldp}
