"""Bond modes and options, and which go together. Standard library only, so that nodes can use it too."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

# In the order of their numbers.
MODES = ("balance-rr", "active-backup", "balance-xor", "broadcast", "802.3ad", "balance-tlb", "balance-alb")
LACP = "802.3ad"
DEFAULT_MIIMON = 100
# These modes send a VM's frames through several ports, or with the bond's own MAC.
UNFIT_FOR_BRIDGES = ("balance-rr", "balance-tlb", "balance-alb")

_ADAPTIVE = ("balance-tlb", "balance-alb")
_ARP_MODES = tuple(mode for mode in MODES if mode not in (LACP, *_ADAPTIVE))
_HASHES = ("layer2", "layer3+4", "layer2+3", "encap2+3", "encap3+4", "vlan+srcmac")
_ARP_CHECKS = ("none", "active", "backup", "all", "filter", "filter_active", "filter_backup")


class BondOption(NamedTuple):
    default: Any  # the kernel's, which also gives the type
    modes: tuple[str, ...] = MODES
    words: tuple[str, ...] = ()  # in the order of their numbers


OPTIONS = {
    "ad_actor_sys_prio": BondOption(65535, (LACP,)),
    "ad_actor_system": BondOption("00:00:00:00:00:00", (LACP,)),
    "ad_select": BondOption("stable", words=("stable", "bandwidth", "count")),
    "ad_user_port_key": BondOption(0, (LACP,)),
    "all_slaves_active": BondOption("dropped", words=("dropped", "delivered")),
    "arp_all_targets": BondOption("any", words=("any", "all")),
    "arp_interval": BondOption(0, _ARP_MODES),
    "arp_ip_target": BondOption("", _ARP_MODES),
    "arp_missed_max": BondOption(2, _ARP_MODES),
    "arp_validate": BondOption("none", _ARP_MODES, _ARP_CHECKS),
    "balance-slb": BondOption(False, ("balance-xor",)),
    "downdelay": BondOption(0),
    "fail_over_mac": BondOption("none", words=("none", "active", "follow")),
    "lacp_active": BondOption(True, (LACP,)),
    "lacp_rate": BondOption("slow", (LACP,), ("slow", "fast")),
    "lp_interval": BondOption(1),
    "miimon": BondOption(DEFAULT_MIIMON),
    "min_links": BondOption(0),
    "ns_ip6_target": BondOption("", _ARP_MODES),
    "num_grat_arp": BondOption(1),
    "num_unsol_na": BondOption(1),
    "packets_per_slave": BondOption(1, ("balance-rr",)),
    "peer_notif_delay": BondOption(0),
    "primary": BondOption("", ("active-backup", *_ADAPTIVE)),
    "primary_reselect": BondOption("always", words=("always", "better", "failure")),
    "resend_igmp": BondOption(1),
    "tlb_dynamic_lb": BondOption(True, _ADAPTIVE),
    "updelay": BondOption(0),
    "use_carrier": BondOption(True),
    "xmit_hash_policy": BondOption("layer2", words=_HASHES),
}
KEYFILE_ONLY = ("peer_notif_delay",)  # NetworkManager knows it, and nmstate refuses it


def mode_name(value: Any) -> str | None:
    """From a name in any case, a number, or the alias lacp."""
    text = str(value).strip().lower()
    if text in ("0", "1", "2", "3", "4", "5", "6"):
        return MODES[int(text)]
    return LACP if text == "lacp" else text if text in MODES else None


def option_value(name: str, value: Any) -> Any:
    """Return the value as nmstate reports it. Raises ValueError, saying what is allowed."""
    option, text = OPTIONS[name], str(value).strip()
    if option.words:
        by_number = {str(index): word for index, word in enumerate(option.words)}
        if by_number.get(text, text.lower()) not in option.words:
            raise ValueError(f"one of {', '.join(option.words)}")
        return by_number.get(text, text.lower())
    if isinstance(option.default, bool):
        if text.lower() not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise ValueError("true or false")
        return text.lower() in ("true", "yes", "on", "1")
    if isinstance(option.default, int):
        if not re.fullmatch(r"[0-9]{1,9}", text):
            raise ValueError("a whole number")
        return int(text)
    text = ",".join(map(str, value)) if isinstance(value, list) else text
    if not re.fullmatch(r"[\x21-\x7e]*", text.replace(", ", ",")):
        raise ValueError("text with no spaces")
    return text.upper() if name == "ad_actor_system" else text.replace(", ", ",")


def canonical_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options as nmstate reports them. An unreadable value stays as it is, for `problems` to name."""
    canonical = {}
    for name, value in options.items():
        try:
            canonical[name] = option_value(name, value)
        except (KeyError, ValueError):
            canonical[name] = value
    return canonical


def with_monitor(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options with a link monitor, without which a bond never fails over."""
    return {"miimon": 0 if options.get("arp_interval") else DEFAULT_MIIMON, **options}


def for_nmstate(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options in nmstate's form. nmstate takes ns_ip6_target as a list, unlike arp_ip_target."""
    spelt = dict(options)
    if isinstance(targets := spelt.get("ns_ip6_target"), str):
        spelt["ns_ip6_target"] = targets.split(",") if targets else []
    return spelt


def policy_problems(
    mode: str, options: Mapping[str, Any], ports: tuple[str, ...], has_mac: bool
) -> Iterator[tuple[str, str]]:
    for name in KEYFILE_ONLY:
        if name in options:
            yield f"nmstate does not know {name}", "Remove the option from the bond."
    yield from problems(mode, options, ports, has_mac)


def problems(mode: str, options: Mapping[str, Any], ports: tuple[str, ...], has_mac: bool) -> Iterator[tuple[str, str]]:
    """Return each fault with its fix."""
    for name, value in options.items():
        if name not in OPTIONS:
            yield f"{name} is not a bond option", f"Use one of: {', '.join(OPTIONS)}."
            return
        try:
            option_value(name, value)
        except ValueError as error:
            yield f"{name} cannot be {value}", f"Use {error}."
            return
        if mode not in OPTIONS[name].modes:
            yield (
                f"{name} cannot be used with mode {mode}",
                f"Remove the option, or use mode {' or '.join(OPTIONS[name].modes)}.",
            )
    canonical = canonical_options(options)
    yield from _monitor_problems(canonical)
    yield from _combinations(mode, canonical, ports, has_mac)


def _monitor_problems(options: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if bool(options.get("arp_interval")) != bool(options.get("arp_ip_target") or options.get("ns_ip6_target")):
        yield "arp_interval and arp_ip_target need each other", "Give both or neither."
    if options.get("arp_interval") and options.get("miimon"):
        yield "arp_interval cannot be combined with miimon above 0", "Keep one of the two monitors."
    for delay in ("updelay", "downdelay"):
        if options.get(delay) and not with_monitor(options)["miimon"]:
            yield f"{delay} needs miimon above 0", f"Set miimon, or remove {delay}."


def _combinations(
    mode: str, options: dict[str, Any], ports: tuple[str, ...], has_mac: bool
) -> Iterator[tuple[str, str]]:
    if options.get("balance-slb") and options.get("xmit_hash_policy") != "vlan+srcmac":
        yield "balance-slb needs xmit_hash_policy vlan+srcmac", "Set xmit_hash_policy: vlan+srcmac."
    if str(options.get("ad_actor_system", "")).startswith("01:00:5E"):
        yield "ad_actor_system is a multicast address", "Use a unicast MAC."
    if options.get("primary") and ports and options["primary"] not in ports:
        yield f"primary {options['primary']} is not one of the ports", f"Use one of {', '.join(ports)}."
    if has_mac and mode == "active-backup" and options.get("fail_over_mac") == "active":
        yield "the MAC cannot be pinned with fail_over_mac active", "Remove fail_over_mac."
