"""Finding codes: workloads."""

from __future__ import annotations

from .code import ACCEPTABLE, WARNING, Code

CODES = {
    "cuts-workloads": Code(
        ACCEPTABLE,
        "A change would leave pods or VMs without their link.",
        "Move or stop those workloads first, or keep the link.",
    ),
    "change-has-riders": Code(
        WARNING,
        "VLANs, tenants, SR-IOV functions, pods or VMs ride on what changes.",
        "Expect a short break in their traffic.",
    ),
    "network-still-in-use": Code(
        ACCEPTABLE,
        "Pods or VMs still use the network. It can be accepted only for stopped VMs.",
        "Stop or move those workloads first.",
    ),
    "attachment-master-taken": Code(
        ACCEPTABLE,
        "An attachment's master would be a port of a bond or bridge, where no pod can attach to it.",
        "Make that bond or bridge the attachment's master, or use another NIC.",
    ),
    "attachment-loses-link": Code(
        WARNING,
        "An attachment that nothing uses loses its link on the last node.",
        "Remove the attachment, or give it another link.",
    ),
    "workloads-not-checked": Code(
        ACCEPTABLE,
        "Some workloads could not be listed. Only a warning where no write could cut one off.",
        "Apply this release's rbac/day2net.yml.",
    ),
    "localnet-not-mapped": Code(
        ACCEPTABLE,
        "No node maps a localnet's physical network to a bridge, or a node of its node_selector does not.",
        "Correct localnet or physicalNetworkName, or add the bridge mapping.",
    ),
    "localnet-missing-on-nodes": Code(
        WARNING,
        "A localnet's pods and VMs cannot start on nodes that lack its mapping.",
        "Add the bridge mapping there, or keep the workloads off those nodes.",
    ),
    "localnet-not-checked": Code(
        ACCEPTABLE,
        "No node reports its bridge mappings. Only a warning in a run that does not write the network.",
        "Check them on the nodes, or run kubernetes-nmstate 0.83 or later.",
    ),
    "namespace-held-by-network": Code(
        WARNING, "A namespace cannot finish terminating.", "Remove the network, or take the namespace out of it."
    ),
    "pods-without-uplink": Code(
        WARNING,
        "Tenant pods can land on nodes that have no uplink.",
        "Give those nodes an uplink, or keep the pods off them with a node selector.",
    ),
}
