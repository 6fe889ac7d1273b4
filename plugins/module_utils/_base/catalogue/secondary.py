"""Finding codes: secondary networks."""

from __future__ import annotations

from .code import ACCEPTABLE, WARNING, Code

CODES = {
    "secondary-bridge-missing": Code(
        ACCEPTABLE,
        "No node has a secondary network's Linux bridge, or a node of its node_selector lacks it.",
        "Correct the name, or add the bridge to a host network.",
    ),
    "secondary-bridge-missing-on-nodes": Code(
        WARNING,
        "A pod that lands on a node without the bridge starts, and reaches nothing.",
        "Add the bridge there, or keep the workloads off those nodes and give the network a node_selector.",
    ),
    "secondary-no-uplink": Code(
        ACCEPTABLE,
        "A secondary network's bridge leads to no NIC that is up.",
        "Give the bridge a NIC or bond as a port, and bring it up.",
    ),
    "secondary-vlan-not-carried": Code(
        ACCEPTABLE,
        "A secondary network's frames would not leave the node, or come back, on its VLAN.",
        "Add the VLAN to the bridge's trunk, or correct vlan.",
    ),
    "secondary-mtu-too-large": Code(
        ACCEPTABLE,
        "A secondary network's packets do not fit the port of its bridge.",
        "Raise the port's MTU, or give the network a lower mtu.",
    ),
    "secondary-mtu-assumed": Code(
        WARNING,
        "The link under a new secondary network is not known, so the network gets an MTU of 1500.",
        "Give the network an mtu.",
    ),
    "secondary-not-checked": Code(
        ACCEPTABLE,
        "Some nodes are not Ready, or do not report their links or mappings. Only a warning on a rerun.",
        "Wait until they are Ready with kubernetes-nmstate 0.83 or later, or name them in day2net_skip.",
    ),
    "secondary-edit-needs-restart": Code(
        WARNING,
        "Running pods and VMs ignore an edit of a bridge network.",
        "Restart them. A VM that migrates gets the new settings too.",
    ),
    "bridge-not-marked": Code(
        WARNING,
        "VMs ask for a bridge that no node offers as a resource, so they cannot be scheduled.",
        "Give bridge-marker three minutes for a new bridge. Where it does not run, set bridge_marker: false.",
    ),
    "name-refused-by-openshift": Code(
        ACCEPTABLE,
        "OpenShift refuses an attachment whose name has a dot or starts with 0. In a render, only a warning.",
        "Give the network another name, such as vlan-100.",
    ),
    "localnet-in-system-namespace": Code(
        ACCEPTABLE,
        "OpenShift does not support a localnet network in default or in an openshift- namespace.",
        "Use a namespace of your own.",
    ),
    "localnet-excludes-nothing": Code(
        ACCEPTABLE,
        "OVN-Kubernetes reserves no gateway on a localnet, so a pod can get the router's address.",
        "List the router and the other hosts in exclude_subnets before the network is made.",
    ),
}
