"""Finding codes: EVPN and pod VRFs."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "vni-missing": Code(ERROR, "A network lacks a VNI.", "Make the network on the fabric first, and give its VNI."),
    "vni-in-use": Code(ERROR, "A VNI is used twice.", "Get another from the fabric's manager."),
    "second-subnet-in-vpc": Code(
        ERROR, "Two networks have one L3 VNI.", "Use one subnet for each VPC, or leave the second to the fabric alone."
    ),
    "route-target-missing": Code(
        ERROR, "FRR would derive a route target that the fabric may not use.", "Give fabric_asn, or the route target."
    ),
    "gateway-mac-differs": Code(ERROR, "The fabric's gateway MAC is not the overlay's.", "Change it on the fabric."),
    "gateway-mac-unchecked": Code(
        WARNING, "The fabric's gateway MAC must match the overlay's.", "Set it there, and give fabric_gateway_mac."
    ),
    "fabric-range-unusable": Code(
        ERROR, "A fabric range is outside the subnet, or holds an address of the overlay's.", "Correct the range."
    ),
    "ipv6-untested": Code(WARNING, "IPv6 over EVPN has not been tested on the wire.", "Test it before you rely on it."),
    "vtep-ipv6-unsupported": Code(ERROR, "A VTEP is IPv6.", "Use IPv4 VTEPs; tenant subnets may still be IPv6."),
    "vtep-not-accepted": Code(
        ERROR, "OVN-Kubernetes has not accepted the VTEP.", "Every node needs an address, also one that is not Ready."
    ),
    "vtep-address-missing": Code(
        ERROR,
        "A node has no address in a VTEP that is still accepted, so it is on none of its networks.",
        "Give the node an address in the VTEP's range.",
    ),
    "evpn-network-spans-namespaces": Code(
        ACCEPTABLE,
        "An EVPN network has several namespaces. Only a warning where none is added.",
        "Give each EVPN network one namespace, unless your OVN-Kubernetes has the fix for duplicate VIDs.",
    ),
    "underlay-missing": Code(
        ERROR, "A network's VTEP or peering does not exist.", "Give vtep.ipv4 and uplinks, or the right peering_labels."
    ),
    "underlay-in-use": Code(ERROR, "Networks still need the underlay.", "Remove those networks first."),
    "underlay-kept": Code(
        WARNING,
        "The VTEP and the underlay are not removed.",
        "To remove them, set state: absent on day2net_evpn itself.",
    ),
    "vrf-table-conflict": Code(
        ERROR, "A pod VRF has two tables, or a table two VRFs.", "Give each VRF of a namespace one table of its own."
    ),
    "not-a-netdevice": Code(ERROR, "A pod VRF's device is driven from user space.", "Use a netdevice resource."),
    "dhcp-daemon-missing": Code(
        ACCEPTABLE,
        "No pod can start on a DHCP attachment. Only a warning in a run that does not bring this about.",
        "Set managed_by: network_operator, or run a DHCP daemon of your own.",
    ),
    "dhcp-daemon-not-checked": Code(
        ACCEPTABLE,
        "Without OpenShift, nothing shows whether the DHCP daemon runs. Only a warning where DHCP is not new.",
        "Check that it does, on each node.",
    ),
    "master-missing-on-some-nodes": Code(
        WARNING, "Pods that use the attachment cannot start on some nodes.", "Keep them off those nodes."
    ),
    "master-not-checked": Code(
        ACCEPTABLE,
        "No node reports its interfaces. Only a warning in a run that does not write the attachment.",
        "Install kubernetes-nmstate, or check by hand.",
    ),
    "definition-is-generated": Code(
        ERROR, "An operator generates that definition.", "Use another name, or remove its source in an earlier run."
    ),
    "definition-not-generated": Code(
        ACCEPTABLE,
        "The network operator has not generated an entry's attachment, so no pod can use it as described.",
        "Read the conditions of ClusterOperator network.",
    ),
}
