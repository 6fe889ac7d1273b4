"""The settings of an interface for which no profile has ever stated the key.

Hardware defaults, as in ethtool, are not known.
"""

from __future__ import annotations

from .._base.documents import Json

_DYNAMIC = {
    "auto-dns": True,
    "auto-gateway": True,
    "auto-routes": True,
    "auto-route-table-id": 0,
    "auto-route-metric": -1,
    "dhcp-send-hostname": True,
    "dhcp-custom-hostname": "",
}
_STP = {"enabled": True, "forward-delay": 15, "hello-time": 2, "max-age": 20, "priority": 32768}

_ANY_LINK: Json = {
    "ipv4": {"dhcp": False, "address": [], **_DYNAMIC},
    "ipv6": {"dhcp": False, "autoconf": False, "address": [], **_DYNAMIC},
    "lldp": {"enabled": False},
    "accept-all-mac-addresses": False,
}
_BY_TYPE: dict[str, Json] = {
    "ethernet": {"ethernet": {"sr-iov": {"total-vfs": 0}}},
    "linux-bridge": {"bridge": {"options": {"stp": _STP, "mac-ageing-time": 300, "multicast-snooping": True}}},
    "ovs-bridge": {"bridge": {"options": {"stp": {"enabled": False}, "rstp": False, "mcast-snooping-enable": False}}},
    "vlan": {"vlan": {"protocol": "802.1q", "reorder-headers": True, "loose-binding": False}},
}


def link_defaults(type_name: str) -> Json:
    return {**_ANY_LINK, **_BY_TYPE.get(type_name, {})}
