"""Finding codes: secondary networks."""

from __future__ import annotations

from .code import ACCEPTABLE, WARNING, Code

CODES = {
    "secondary-bridge-missing": Code(
        ACCEPTABLE,
        "No node has a secondary network's Linux bridge, or a node of its node_selector lacks it.",
        "Correct the network's bridge, or add the bridge to day2net_host_networks.",
    ),
    "secondary-bridge-missing-on-nodes": Code(
        WARNING,
        "Some nodes lack a secondary network's bridge. A pod on such a node starts, but has no connectivity on that "
        "network.",
        "Add the bridge to those nodes, or keep the workloads off them and give the network a node_selector.",
    ),
    "secondary-no-uplink": Code(
        ACCEPTABLE,
        "A secondary network's bridge is not connected to a NIC that is up.",
        "Add a NIC or bond to the bridge's ports, and bring that port up.",
    ),
    "secondary-vlan-not-carried": Code(
        ACCEPTABLE,
        "A secondary network's bridge would not carry its VLAN to and from the switch.",
        "Add the VLAN to the bridge's vlans, or correct the network's vlan.",
    ),
    "secondary-mtu-too-large": Code(
        ACCEPTABLE,
        "A secondary network has a larger MTU than its bridge's port.",
        "Raise the port's MTU, or give the network a lower mtu.",
    ),
    "secondary-mtu-assumed": Code(
        WARNING,
        "The parent interface of a new secondary network is not known, so the network gets an MTU of 1500.",
        "Set mtu on the network.",
    ),
    "secondary-not-checked": Code(
        ACCEPTABLE,
        "Some nodes are not Ready, or do not report their interfaces or bridge mappings. This is only a warning on a "
        "rerun.",
        "Wait until those nodes are Ready and run kubernetes-nmstate 0.83 or later, or list them in day2net_skip.",
    ),
    "secondary-edit-needs-restart": Code(
        WARNING,
        "Running pods and VMs keep their old settings when a bridge network is edited.",
        "Restart those pods and VMs. A VM also gets the new settings when it migrates.",
    ),
    "bridge-not-marked": Code(
        WARNING,
        "VMs ask for a bridge that no node offers as a resource, so they cannot be scheduled.",
        "For a new bridge, wait three minutes for bridge-marker to report it. If bridge-marker does not run, set "
        "bridge_marker: false.",
    ),
    "name-refused-by-openshift": Code(
        ACCEPTABLE,
        "OpenShift refuses an attachment whose name has a dot or starts with 0. This is only a warning in the "
        "playbook render.",
        "Give the network another name, such as vlan-100.",
    ),
    "localnet-in-system-namespace": Code(
        ACCEPTABLE,
        "OpenShift does not support a localnet network in default or in an openshift- namespace.",
        "List a namespace of your own under namespaces.",
    ),
    "localnet-excludes-nothing": Code(
        ACCEPTABLE,
        "OVN-Kubernetes reserves no gateway on a localnet, so a pod can get the router's address.",
        "List the router and the other hosts in exclude_subnets before the network is created.",
    ),
}
