"""Finding codes: probes."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, Code

CODES = {
    "node-access-failed": Code(
        ERROR,
        "The run could not reach a node to run a command on it.",
        "Check day2net_node_image and the node's kubelet. With day2net_node_access: ssh, check the SSH login.",
    ),
    "node-access-unavailable": Code(
        ACCEPTABLE,
        "Node access already fails before the change, so the probes could not test it. Nothing is reverted.",
        "Check day2net_node_image, the node's kubelet and the roles of rbac/day2net-node-access.yml. With "
        "day2net_node_access: ssh, check the SSH login.",
    ),
    "probe-failed": Code(
        ACCEPTABLE,
        "A probe's command failed, so the probe has no result.",
        "Run that command on the node, for example from `oc debug node/NODE`, to see why it fails.",
    ),
    "bond-port-down": Code(ACCEPTABLE, "A bond's port has no carrier.", "Check the cable and the switch port."),
    "lacp-no-partner": Code(
        ACCEPTABLE,
        "A port of an LACP bond has no partner or is not in the active aggregator, so it carries no traffic.",
        "Put the switch port in the same LACP port channel as those of the bond's other ports.",
    ),
    "path-mtu-too-small": Code(
        ACCEPTABLE,
        "Packets of full size do not reach a gateway or peer.",
        "Raise the MTU on the switch, or lower the interface's mtu.",
    ),
    "gateway-unreachable": Code(
        ACCEPTABLE,
        "A gateway or peer does not answer pings.",
        "Check that the switch port carries the VLAN, and that the gateway or peer answers ICMP.",
    ),
    "peer-sends-no-routes": Code(
        ACCEPTABLE,
        "A BGP session is Established, but gives the tenant no route to the outside.",
        "Check the peer's export policy, and the receive filter in the variables.",
    ),
    "nothing-advertised": Code(
        ACCEPTABLE,
        "A node advertises no prefix to its BGP peer.",
        "Check the node's generated FRRConfigurations with `oc get frrconfigurations -A`.",
    ),
    "vrf-has-no-route-out": Code(
        ACCEPTABLE,
        "A VRF's routing table has no route through an uplink.",
        "Check the next hops with `show bgp vrf NAME ipv4 unicast` in the node's FRR.",
    ),
    "vni-not-on-node": Code(
        ACCEPTABLE, "FRR on a node does not know a network's VNI.", "Read the log of the ovnkube-node pod on that node."
    ),
    "no-remote-vtep": Code(
        ACCEPTABLE,
        "A node has learned no remote VTEP for an L2 VNI.",
        "Check that the leaf switches have the VNI, and the L2VPN EVPN address family enabled.",
    ),
    "route-target-differs": Code(
        ACCEPTABLE,
        "The fabric advertises the network's VNI with a different route target.",
        "Change the route target on the fabric, or remove the network and create it again with the fabric's route "
        "target.",
    ),
    "vni-differs": Code(
        ACCEPTABLE,
        "The fabric advertises the network's route target with a different VNI.",
        "Change the VNI on the fabric, or remove the network and create it again with the fabric's VNI.",
    ),
}
