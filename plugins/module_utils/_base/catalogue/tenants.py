"""Finding codes: tenants."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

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
    "ip-family-missing": Code(
        ACCEPTABLE,
        "A new primary network has a subnet in an IP family that the cluster lacks.",
        "Remove that subnet, or make the cluster dual stack first.",
    ),
    "tenant-mtu-too-large": Code(
        ACCEPTABLE,
        "A tenant's packets do not fit its uplink. Only a warning in a run that does not bring this about.",
        "Raise the uplink's MTU, or give a new network a lower mtu.",
    ),
    "network-setting-ignored": Code(
        ERROR,
        "OVN-Kubernetes has left reserved or infrastructure subnets, or gateway addresses, out of a network.",
        "Start OVN-Kubernetes with --enable-preconfigured-udn-addresses, or upgrade OpenShift to 4.21 or later. "
        "Start no pod on the network until then.",
    ),
    "network-setting-not-checked": Code(
        ACCEPTABLE,
        "The user may not read the attachments that show a network's reserved addresses. Only a warning on a rerun.",
        "Let the user get and list NetworkAttachmentDefinitions.",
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
