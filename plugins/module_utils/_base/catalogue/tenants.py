"""Finding codes: tenants."""

from __future__ import annotations

from .code import ERROR, WARNING, Code

CODES = {
    "namespace-not-labelled": Code(
        ERROR,
        "A namespace exists without the primary-network label, which cannot be added later.",
        "Use a new namespace, or delete this one and let the run create it.",
    ),
    "namespace-has-network": Code(
        ERROR, "A namespace would have two primary networks.", "Take it out of one of the networks."
    ),
    "cudn-immutable": Code(
        ERROR,
        "A network's topology, subnets and MTU cannot change.",
        "Restore the value, or move the workloads to a network of another name.",
    ),
    "network-has-no-namespace": Code(
        WARNING, "A network selects no namespace, so no node has it yet.", "Create or label a namespace."
    ),
    "vrf-name-generated": Code(
        WARNING, "A network's VRF gets a generated name.", "For VRF-Lite, use a name of 15 characters at most."
    ),
    "network-not-created": Code(ERROR, "OVN-Kubernetes has not made the network.", "Mend what its condition says."),
    "deletion-pending": Code(ERROR, "A deleted object has not gone.", "Check the operator that holds it."),
}
