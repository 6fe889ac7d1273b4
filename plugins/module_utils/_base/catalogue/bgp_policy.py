"""Finding codes: BGP policy."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "unnumbered-peer": Code(
        ERROR,
        "A peer has a link-local address, and frr-k8s cannot tell which interface that address is on.",
        "Replace the peer's address with unnumbered: true.",
    ),
    "unnumbered-not-supported": Code(
        ACCEPTABLE,
        "OVN-Kubernetes before 1.3 cannot advertise to an unnumbered peer.",
        "Give the peer an address, or use OVN-Kubernetes 1.3 or OpenShift 4.22.",
    ),
    "unnumbered-ipv4-only": Code(
        ACCEPTABLE,
        "OVN-Kubernetes up to 1.3 advertises only IPv4 to an unnumbered peer.",
        "Add a peer with an IPv6 address, unless your OVN-Kubernetes is newer than 1.3.",
    ),
    "password-not-checked": Code(
        WARNING,
        "The user may not list the Secrets that hold the peers' passwords.",
        "Bind the ClusterRole day2net-bgp-passwords in the frr-k8s namespace.",
    ),
    "graceful-restart-pending": Code(
        WARNING,
        "Graceful restart is negotiated when a BGP session starts, so a session that is already up keeps the old "
        "setting.",
        "Clear the BGP session on the peer, one leaf switch at a time.",
    ),
    "node-subnet-missing": Code(
        ERROR,
        "OVN-Kubernetes has not given a node its subnet of a Layer3 network, so there is no prefix to set the "
        "communities on.",
        "Read the log of the OVN-Kubernetes cluster manager.",
    ),
}
