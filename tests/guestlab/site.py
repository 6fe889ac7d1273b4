"""The addresses of the test site, and the files that an installer leaves on its node."""

from __future__ import annotations

import uuid

NODE = "guest-1"
# Outside the ranges for documentation, which the shipped examples use.
ADDRESS, GATEWAY, DHCP_POOL = "10.250.0.21", "10.250.0.1", "10.250.0.100,10.250.0.150"
ADDRESS_V6, GATEWAY_V6, VLAN = "fd00:250::21", "fd00:250::1", 100  # of the tagged site
GATEWAY_MAC = "02:00:00:00:53:fe"
HEARTBEAT_PORT = 10250  # also in files/kubelet.service
NICS = {"enp1s0": "52:54:00:00:53:11", "enp2s0": "52:54:00:00:53:12", "enp3s0": "52:54:00:00:53:13"}
PRIMARY = "enp1s0"
# The test's own way in, which the playbook is never told of.
MANAGEMENT, MANAGEMENT_MAC = "mgmt0", "52:54:00:00:53:99"
MANAGEMENT_ADDRESS, MANAGEMENT_PEER = "10.255.0.2", "10.255.0.1"

KEYFILES = "/etc/NetworkManager/system-connections"
DEFAULT_BRIDGE = "/etc/ovnk/default_bridge"

_STATIC = f"""\
address0={ADDRESS}/24
dhcp-timeout=2147483647
dns={GATEWAY}
dns-priority=40
method=manual
route0=0.0.0.0/0,{GATEWAY},0
route0_options=table=254
route1=10.251.0.0/24,10.250.0.254,150
route1_options=mtu=1300,table=254
"""


# flags=1 reorders headers. Without that, Open vSwitch reads the MACs four bytes off, and IPv6 finds no neighbour.
_TAGGED_UPLINK = f"""\
[connection]
autoconnect=true
autoconnect-priority=1
autoconnect-slaves=-1
id={PRIMARY}.{VLAN}
interface-name={PRIMARY}.{VLAN}
type=vlan
uuid={uuid.uuid5(uuid.NAMESPACE_URL, f"vlan://{PRIMARY}.{VLAN}")}

[ipv4]
{_STATIC}
[ipv6]
addr-gen-mode=0
address0={ADDRESS_V6}/64
dhcp-timeout=2147483647
method=manual
route0=::/0,{GATEWAY_V6}
route0_options=table=254

[vlan]
flags=1
id={VLAN}
parent={PRIMARY}
"""


def _installer_profile(nic: str, ipv4: str) -> str:
    return f"""\
[connection]
autoconnect=true
autoconnect-priority=1
autoconnect-slaves=-1
id={nic}
interface-name={nic}
type=802-3-ethernet
uuid={uuid.uuid5(uuid.NAMESPACE_URL, f"ethernet://{nic}")}

[ipv4]
{ipv4}
[ipv6]
dhcp-timeout=2147483647
method=disabled

[ethernet]
cloned-mac-address={NICS[nic].upper()}
mtu=1400
"""


def static_node() -> dict[str, str]:
    """As the agent-based installer leaves a node: numbering from zero, no gateway key, and a file for each NIC."""
    methods = {nic: _STATIC if nic == PRIMARY else "method=disabled\n" for nic in NICS}
    return {f"{KEYFILES}/{nic}.nmconnection": _installer_profile(nic, ipv4) for nic, ipv4 in methods.items()}


def tagged_node() -> dict[str, str]:
    """The same installer's, with an address of each family on a VLAN, which the node names as its uplink."""
    nics = {f"{KEYFILES}/{nic}.nmconnection": _installer_profile(nic, "method=disabled\n") for nic in NICS}
    uplink = f"{PRIMARY}.{VLAN}"
    return {**nics, f"{KEYFILES}/{uplink}.nmconnection": _TAGGED_UPLINK, DEFAULT_BRIDGE: f"{uplink}\n"}


def dhcp_node() -> dict[str, str]:
    """A node whose address is a reservation for its first NIC's MAC, and which names that NIC as its uplink."""
    profile = f"""\
[connection]
id={PRIMARY}
type=ethernet
interface-name={PRIMARY}

[ipv4]
method=auto
dhcp-client-id=mac
may-fail=false

[ipv6]
method=link-local
addr-gen-mode=eui64
"""
    return {f"{KEYFILES}/{PRIMARY}.nmconnection": profile, DEFAULT_BRIDGE: f"{PRIMARY}\n"}
