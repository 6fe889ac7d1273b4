"""Finding codes: probes."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, Code

CODES = {
    "node-access-failed": Code(
        ERROR, "A node could not be reached to run a command.", "Check day2net_node_image and the kubelet, or SSH."
    ),
    "node-access-unavailable": Code(
        ACCEPTABLE,
        "Node access fails before a change, so the probes could not judge that change. Nothing is reverted.",
        "Check day2net_node_image, the kubelet and the roles of rbac/day2net-node-access.yml, or SSH.",
    ),
    "probe-failed": Code(
        ACCEPTABLE, "A probe's command failed, so it proved nothing.", "Run that command on the node."
    ),
    "bond-port-down": Code(ACCEPTABLE, "A bond's port has no carrier.", "Check the cable and the switch port."),
    "lacp-no-partner": Code(
        ACCEPTABLE, "A port of an LACP bond carries nothing.", "Put its switch port in the same LACP port channel."
    ),
    "path-mtu-too-small": Code(
        ACCEPTABLE,
        "Packets of full size do not reach a gateway or peer.",
        "Raise the switch's MTU, or lower the link's.",
    ),
    "gateway-unreachable": Code(
        ACCEPTABLE, "A gateway or peer answers no ping.", "Check the VLAN on the switch, and that it answers ICMP."
    ),
    "peer-sends-no-routes": Code(
        ACCEPTABLE,
        "A BGP session is up and brings no route out of the tenant.",
        "Check the peer's export policy, and receive.",
    ),
    "nothing-advertised": Code(
        ACCEPTABLE, "A node sends its peer no prefix.", "Check the FRRConfigurations that OVN generates for the node."
    ),
    "vrf-has-no-route-out": Code(
        ACCEPTABLE, "A VRF's table has no route by an uplink.", "Check the routes' next hops in show bgp vrf."
    ),
    "vni-not-on-node": Code(ACCEPTABLE, "FRR does not know a network's VNI.", "Check the ovnkube-node pod there."),
    "no-remote-vtep": Code(
        ACCEPTABLE, "No other VTEP offers an L2 VNI.", "Check that the leaves have the VNI and the EVPN family."
    ),
    "route-target-differs": Code(
        ACCEPTABLE,
        "The fabric offers our VNI under another route target.",
        "Change it on the fabric, or remake the network.",
    ),
    "vni-differs": Code(
        ACCEPTABLE,
        "The fabric offers our route target with another VNI.",
        "Change it on the fabric, or remake the network.",
    ),
}
