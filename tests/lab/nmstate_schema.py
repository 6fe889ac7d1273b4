"""The checks that nmstate makes on a desired state before it looks at the node."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable
from typing import Any

from .kube import Json

NEWEST = "2.2.62"


def since(version: str, first: str) -> bool:
    return [int(part) for part in version.split(".")] >= [int(part) for part in first.split(".")]


class NmstateError(Exception):
    def __init__(self, message: str, kind: str = "InvalidArgument") -> None:
        super().__init__(f"{kind}: {message}")

    @property
    def printed(self) -> str:
        """As nmstatectl ends its log."""
        return f"NmstateError: {self}"


class ParseError(NmstateError):
    """nmstatectl gives this before nmstate sees the state, so it has no kind."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "Provide file is not valid NetworkState or NetworkPolicy")

    @property
    def printed(self) -> str:
        return str(self)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TOP = _words("interfaces routes route-rules dns-resolver ovn ovs-db hostname description")
INTERFACE = _words(
    "name type state description controller mtu min-mtu max-mtu mac-address copy-mac-from ipv4 ipv6 lldp ethtool "
    "profile-name identifier accept-all-mac-addresses wait-ip mptcp ovs-db 802.1x driver permanent-mac-address "
    "pci-address dispatch alt-names"
)
SECTIONS = {
    "ethernet": "ethernet",
    "bond": "link-aggregation",
    "vlan": "vlan",
    "vrf": "vrf",
    "dummy": "",
    "linux-bridge": "bridge",
    "ovs-bridge": "bridge",
    "ovs-interface": "",
    "loopback": "",
    "ipsec": "libreswan",
    **{
        kind: kind
        for kind in ("infiniband", "macsec", "hsr", "veth", "vxlan", "mac-vlan", "mac-vtap", "ipvlan", "ip-tunnel")
    },
}
SECTION_KEYS = {
    "ethernet": _words("auto-negotiation speed duplex sr-iov"),
    "link-aggregation": _words("mode options port ports ports-config"),
    "vlan": _words(
        "base-iface id protocol registration-protocol reorder-headers loose-binding ingress-qos-map egress-qos-map"
    ),
    "vrf": _words("port ports route-table-id"),
    "bridge": _words("options port ports allow-extra-ports allow-extra-patch-ports"),
    "libreswan": _words(
        "right rightid rightrsasigkey rightcert rightsubnet left leftid leftrsasigkey leftcert leftsubnet ikev2 psk "
        "ikelifetime salifetime ike esp dpddelay dpdtimeout dpdaction ipsec-interface authby leftmodecfgclient type"
    ),
    "infiniband": _words("mode base-iface pkey"),
    "macsec": _words("encrypt base-iface mka-cak mka-ckn port validation send-sci offload"),
    "hsr": _words("port1 port2 interlink supervision-address multicast-spec protocol"),
    "veth": _words("peer"),
    "vxlan": _words("base-iface id learning local remote destination-port"),
    "mac-vlan": _words("base-iface mode promiscuous"),
    "mac-vtap": _words("base-iface mode promiscuous"),
    "ipvlan": _words("base-iface mode private vepa"),
    "ip-tunnel": _words("mode base-iface local remote ttl tos flow-label ip6tun-flags pmtu-disc encap-limit fwmark"),
}
_IP = "enabled dhcp address auto-dns auto-gateway auto-routes auto-route-table-id auto-route-metric "
_IP += "dhcp-send-hostname dhcp-custom-hostname allow-extra-address forwarding prefix-route-metric "
IP_KEYS = {"ipv4": _words(_IP + "dhcp-client-id"), "ipv6": _words(_IP + "autoconf dhcp-duid addr-gen-mode token")}
ROUTE = _words(
    "destination next-hop-address next-hop-interface table-id metric state weight route-type source cwnd initcwnd "
    "initrwnd mtu quickack advmss lock-mtu"
)
RULE = _words(
    "family state ip-from ip-to priority route-table fwmark fwmask action iif suppress-prefix-length "
    "suppress_prefixlength"
)
_NUMBERS = _words(
    "mtu id route-table-id table-id weight route-table auto-route-table-id miimon updelay downdelay arp_interval "
    "min_links"
)

BOND_MODES = ("balance-rr", "active-backup", "balance-xor", "broadcast", "802.3ad", "balance-tlb", "balance-alb")
_ARP, _LACP, _TLB = BOND_MODES[:4], BOND_MODES[4:5], BOND_MODES[5:]
BOND_OPTION_MODES = {
    **dict.fromkeys(_words("lacp_rate ad_actor_sys_prio ad_actor_system ad_user_port_key lacp_active"), _LACP),
    **dict.fromkeys(_words("arp_interval arp_ip_target arp_validate arp_missed_max ns_ip6_target"), _ARP),
    "primary": ("active-backup", *_TLB),
    "packets_per_slave": ("balance-rr",),
    "tlb_dynamic_lb": _TLB,
    "balance-slb": ("balance-xor",),
    **dict.fromkeys(
        _words(
            "miimon updelay downdelay xmit_hash_policy fail_over_mac ad_select all_slaves_active arp_all_targets "
            "lp_interval min_links num_grat_arp num_unsol_na primary_reselect resend_igmp use_carrier"
        ),
        BOND_MODES,
    ),
}


def known_keys(section: Any, allowed: Iterable[str], where: str) -> None:
    if not isinstance(section, dict):
        raise ParseError(f"{where}: invalid type, expected a map")
    for key in sorted(set(section) - set(allowed)):
        raise ParseError(f"{where}: unknown field `{key}`")
    for key in sorted(_NUMBERS & set(section)):
        number(section[key], key)


def number(value: Any, where: str) -> int:
    if not str(value).isdigit():
        raise ParseError(f"{where}: invalid digit found in string")
    return int(value)


def check_document(desired: Json, version: str = NEWEST) -> None:
    known_keys(desired, TOP, "desired state")
    for interface in desired.get("interfaces") or []:
        _check_interface(interface)
    known_keys(desired.get("routes") or {}, ("config", "running"), "routes")
    for route in (desired.get("routes") or {}).get("config") or []:
        known_keys(route, ROUTE | {"vrf-name"} if since(version, "2.2.55") else ROUTE, "routes.config")
    known_keys(desired.get("route-rules") or {}, ("config",), "route-rules")
    for rule in (desired.get("route-rules") or {}).get("config") or []:
        known_keys(rule, RULE, "route-rules.config")
    resolver = desired.get("dns-resolver") or {}
    known_keys(resolver, ("config", "running"), "dns-resolver")
    known_keys(resolver.get("config") or {}, ("server", "search", "options"), "dns-resolver.config")
    known_keys(desired.get("ovn") or {}, ("bridge-mappings",), "ovn")
    for mapping in (desired.get("ovn") or {}).get("bridge-mappings") or []:
        known_keys(mapping, ("localnet", "bridge", "state"), "ovn.bridge-mappings")


def _check_interface(interface: Json) -> None:
    if not isinstance(interface.get("name"), str):
        raise ParseError("interfaces: `name` must be a string")
    if interface.get("state", "up") not in ("up", "down", "absent", "ignore"):
        raise ParseError(f"interfaces: unknown variant `{interface['state']}`")
    if interface.get("state") == "absent":
        return  # nmstate throws away the rest of an absent entry unread.
    if interface.get("type", "ethernet") not in SECTIONS:
        raise NmstateError(f"The lab does not simulate interface type {interface['type']}", "NotImplementedError")
    sections = {SECTIONS[interface["type"]]} if "type" in interface else set(SECTION_KEYS)
    known_keys(interface, INTERFACE | sections, "interfaces")
    for section in sections & set(interface):
        known_keys(interface[section], SECTION_KEYS[section], section)
    if "infiniband" in interface and (missing := {"mode", "pkey"} - interface["infiniband"].keys()):
        raise ParseError(f"interfaces: missing field `{min(missing)}`")
    _check_bond_words(interface.get("link-aggregation", {}))
    if interface.get("type") != "ovs-bridge":
        _check_bridge_ports(interface.get("bridge", {}))
    for family in IP_KEYS.keys() & interface.keys():
        known_keys(interface[family], IP_KEYS[family], family)
        for address in interface[family].get("address") or []:
            known_keys(address, ("ip", "prefix-length", "valid-life-time", "preferred-life-time"), "address")
            try:
                version = ipaddress.ip_interface(f"{address.get('ip')}/{address.get('prefix-length')}").version
            except ValueError as error:
                raise NmstateError(f"Invalid IP address: {error}") from None
            if family != f"ipv{version}":
                raise NmstateError(f"Got IPv{version} address {address['ip']} in {family} config")


def _check_bridge_ports(bridge: Json) -> None:
    for port in bridge.get("port", bridge.get("ports")) or []:
        known_keys(port, ("name", "vlan", "stp-hairpin-mode", "stp-path-cost", "stp-priority"), "bridge.port")
        known_keys(port.get("vlan", {}), ("mode", "tag", "trunk-tags", "enable-native"), "bridge.port.vlan")


def _check_bond_words(bond: Json) -> None:
    if bond.get("mode") is not None and str(bond["mode"]) not in (
        *BOND_MODES,
        "lacp",
        *map(str, range(len(BOND_MODES))),
    ):
        raise ParseError(f"interfaces: unknown variant `{bond['mode']}`")
    known_keys(bond.get("options") or {}, BOND_OPTION_MODES, "link-aggregation.options")
    if not isinstance((bond.get("options") or {}).get("ns_ip6_target", []), list):
        raise ParseError("interfaces: invalid type: string, expected a sequence")
