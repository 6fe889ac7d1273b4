"""The devices that OVN-Kubernetes makes on a node for one network, as shell scripts. No I/O.

OVN itself is left out: a network's pods are one namespace, `pods-<VRF>`, at the far end of a veth.
"""

from __future__ import annotations

import ipaddress

from lab.ovn import Network

FIRST_TABLE = 1000
# A VTEP's bridge and VXLAN device go with the last network's VLAN.
_DELETE_IDLE_TUNNELS = """for bridge in /sys/class/net/evbr-*; do
  if [ -e $bridge ] && ! ls $bridge | grep -q ^upper_; then
    ip link delete evx4-${bridge#*/evbr-}
    ip link delete ${bridge##*/}
  fi
done"""


def management_port(network_id: int) -> str:
    return f"ovn-k8s-mp{network_id}"


def _to_pods(name: str) -> str:
    return f"type veth peer name eth0 netns pods-{name}"


def vrf(name: str, network_id: int, table: int, *, with_pods: bool = True) -> list[str]:
    """OVN numbers the table after the index of its management port."""
    port, ifindex = management_port(network_id), table - FIRST_TABLE
    return [
        f"ip netns add pods-{name}",
        f"ip link add {port} index {ifindex} {_to_pods(name) if with_pods else 'type dummy'}",
        f"ip link add {name} up type vrf table {table}",
        f"ip link set {port} master {name} up",
        # Keeps a lookup that finds nothing from going on to the main table.
        f"ip route replace unreachable default metric 4278198272 table {table}",
    ]


def create(network: Network, node: str, table: int, vtep_address: str) -> str:
    name, port = network.vrf, management_port(network.id)
    lines = vrf(name, network.id, table, with_pods="macVRF" not in network.evpn)
    subnets = map(ipaddress.ip_network, network.prefixes(node))
    lines += [f"ip address add {subnet[2]}/{subnet.prefixlen} dev {port}" for subnet in subnets]
    if network.evpn:
        lines += _tunnel(network, vtep_address, _to_pods(name))
    return "\n".join([*lines, f"ip -n pods-{name} link set eth0 up"])


def _tunnel(network: Network, address: str, pods: str) -> list[str]:
    """One bridge and one VXLAN device serve all of a VTEP's networks, with a VLAN for each VNI."""
    bridge, vxlan = (f"{prefix}-{network.evpn['vtep']}"[:15] for prefix in ("evbr", "evx4"))
    lines = [
        f"if [ ! -e /sys/class/net/{bridge} ]; then",
        f"ip link add {bridge} address 02:00:00:00:e7:01 up type bridge vlan_filtering 1 vlan_default_pvid 0",
        f"ip link add {vxlan} master {bridge} type vxlan dstport 4789 local {address} nolearning external vnifilter",
        f"bridge link set dev {vxlan} vlan_tunnel on neigh_suppress on learning off",
        f"ip link set {vxlan} up",
        "fi",
    ]
    for layer, section in ((2, "macVRF"), (3, "ipVRF")):
        if section not in network.evpn:
            continue
        vni, vlan, svi = network.evpn[section]["vni"], 2 * network.id + layer, f"svl{layer}-{network.id}"
        lines += [
            f"bridge vlan add dev {bridge} vid {vlan} self",
            f"bridge vlan add dev {vxlan} vid {vlan}",
            f"bridge vni add dev {vxlan} vni {vni}",
            f"bridge vlan add dev {vxlan} vid {vlan} tunnel_info id {vni}",
            f"ip link add {svi} link {bridge} master {network.vrf} up type vlan id {vlan}",
        ]
        if layer == 2:
            lines += [
                f"ip link add ovl2-{network.id} master {bridge} up {pods}",
                f"bridge vlan add dev ovl2-{network.id} vid {vlan} pvid untagged",
            ]
    return lines


def delete(name: str, network_id: int) -> str:
    devices = (management_port(network_id), f"svl2-{network_id}", f"svl3-{network_id}", f"ovl2-{network_id}", name)
    lines = [f"[ ! -e /sys/class/net/{device} ] || ip link delete {device}" for device in devices]
    return "\n".join([*lines, _DELETE_IDLE_TUNNELS, f"ip netns delete pods-{name}"])
