"""Finding codes: BGP policy."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "unnumbered-peer": Code(
        ERROR,
        "A peer is given by a link-local address, which frr-k8s cannot tie to a link.",
        "Write unnumbered: true in the place of the address.",
    ),
    "unnumbered-not-supported": Code(
        ACCEPTABLE,
        "OVN-Kubernetes before 1.3 cannot advertise to an unnumbered peer.",
        "Give the peer an address, or use OVN-Kubernetes 1.3 or OpenShift 4.22.",
    ),
    "unnumbered-ipv4-only": Code(
        ACCEPTABLE,
        "OVN-Kubernetes up to 1.3 advertises only IPv4 to an unnumbered peer.",
        "Add a peer with an IPv6 address, unless your release is later.",
    ),
    "password-not-checked": Code(
        WARNING,
        "The user may not list the Secrets that hold the peers' passwords.",
        "Bind the ClusterRole day2net-bgp-passwords in the frr-k8s namespace.",
    ),
    "graceful-restart-pending": Code(
        WARNING,
        "Graceful restart is agreed when a session starts, so one that is up goes on as it was.",
        "Clear the session on the peer, one leaf at a time.",
    ),
    "node-subnet-missing": Code(
        ERROR,
        "A node has no share of a Layer3 network, so there is no prefix to give the communities.",
        "See the log of OVN-Kubernetes' cluster manager.",
    ),
}
