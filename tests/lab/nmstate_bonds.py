"""Bonds: which options go together, and which of them the kernel reports in each mode."""

from __future__ import annotations

from .kube import Json
from .nmstate_schema import BOND_MODES, BOND_OPTION_MODES, NmstateError, number

_HASH_POLICIES = ("layer2", "layer2+3", "layer3+4", "encap2+3", "encap3+4", "vlan+srcmac")
_IN_EVERY_MODE = {
    "all_slaves_active": "dropped",
    "arp_all_targets": "any",
    "arp_interval": 0,
    "arp_validate": "none",
    "downdelay": 0,
    "lp_interval": 1,
    "miimon": 100,
    "min_links": 0,
    "primary_reselect": "always",
    "updelay": 0,
    "use_carrier": True,
}
_HASH, _IGMP, _ARP = {"xmit_hash_policy": "layer2"}, {"resend_igmp": 1}, {"arp_missed_max": 2}
_BY_MODE: dict[str, Json] = {
    "balance-rr": {**_IGMP, **_ARP, "packets_per_slave": 1},
    "active-backup": {**_IGMP, **_ARP, "fail_over_mac": "none", "num_grat_arp": 1, "num_unsol_na": 1},
    "balance-xor": {**_HASH, **_ARP},
    "broadcast": _ARP,
    "802.3ad": {
        **_HASH,
        "ad_actor_sys_prio": 65535,
        "ad_actor_system": "00:00:00:00:00:00",
        "ad_select": "stable",
        "ad_user_port_key": 0,
        "lacp_active": True,
        "lacp_rate": "slow",
    },
    "balance-tlb": {**_HASH, **_IGMP, "tlb_dynamic_lb": True},
    "balance-alb": _IGMP,
}


def reported_options(bond: Json) -> Json:
    """The saved options and every default, also of options that the mode would refuse if they were stated."""
    options = bond.get("options", {})
    monitor = {"miimon": 0} if options.get("arp_interval") else {}
    return {**_IN_EVERY_MODE, **_BY_MODE[bond["mode"]], **monitor, **options}


def check_bond(name: str, bond: Json, pins_mac: bool) -> None:
    mode, options = bond.get("mode"), bond.get("options", {})
    if mode not in BOND_MODES:
        raise NmstateError(f"Bond mode is mandatory for new bond interface: {name}")
    for option in options:
        if option in ("lacp_rate", "lacp_active") and mode != "802.3ad":
            raise NmstateError(f"The `{option}` option is only valid for bond in '802.3ad' mode")
        # nmstate lets the others through, NetworkManager drops them, and the verification misses them.
        if mode not in BOND_OPTION_MODES[option]:
            raise NmstateError(
                f"Verification failure: {name}.interface.link-aggregation.options.{option} "
                f"desire '{options[option]}', current 'null'",
                "VerificationError",
            )
    miimon, arp = (number(options.get(key, 0), key) for key in ("miimon", "arp_interval"))
    has_targets = bool(options.get("arp_ip_target") or options.get("ns_ip6_target"))
    policy = options.get("xmit_hash_policy", "layer2")
    faults = {
        "miimon and arp_interval are not compatible options": miimon and arp,
        "arp_interval and arp_ip_target need each other": bool(arp) != has_targets,
        "updelay and downdelay need miimon": not miimon and (options.get("updelay") or options.get("downdelay")),
        f"unknown xmit_hash_policy {policy}": policy not in _HASH_POLICIES,
        "balance-slb needs xmit_hash_policy vlan+srcmac": options.get("balance-slb") and policy != "vlan+srcmac",
        "ad_actor_system cannot be multicast": str(options.get("ad_actor_system")).upper().startswith("01:00:5E"),
        "MAC address cannot be specified along with fail_over_mac active on active backup mode": (
            pins_mac and mode == "active-backup" and options.get("fail_over_mac") == "active"
        ),
    }
    for message, found in faults.items():
        if found:
            raise NmstateError(f"Bond {name}: {message}")
