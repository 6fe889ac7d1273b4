"""Finding codes: BGP."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "frr-merge-conflict": Code(
        ERROR, "Two FRRConfigurations disagree on one node.", "Make the values agree, or keep the selectors apart."
    ),
    "routes-withdrawn": Code(
        ACCEPTABLE,
        "The edit conflicts with OVN's generated copies, so the routes are withdrawn for a moment.",
        "Run it in a maintenance window.",
    ),
    "peering-changes-at-once": Code(
        WARNING, "A peering edit reaches all its nodes at once.", "Change one leaf at a time where there are two."
    ),
    "secret-missing": Code(
        ERROR,
        "A BGP password secret is missing or of the wrong form.",
        "Create it in the frr-k8s namespace, of type kubernetes.io/basic-auth, with the key password.",
    ),
    "secret-not-checked": Code(
        ACCEPTABLE,
        "The user may not read a BGP password secret. Only a warning where no node newly needs it.",
        "Bind the ClusterRole day2net-bgp-secrets in the frr-k8s namespace.",
    ),
    "frr-config-failed": Code(ERROR, "frr-k8s could not load a node's configuration.", "Mend what it reports."),
    "advertisement-not-accepted": Code(
        ERROR, "OVN-Kubernetes has not accepted the RouteAdvertisements.", "Mend what its condition says."
    ),
    "routes-not-advertised": Code(
        ACCEPTABLE,
        "The advertisement is accepted, but a node lacks OVN's copy of its peering, or does not run its prefixes.",
        "Read the logs of OVN-Kubernetes' cluster manager, and of frr-k8s on that node.",
    ),
    "routes-not-verified": Code(
        WARNING,
        "FRRNodeStates cannot be read, so nothing shows that the nodes run their prefixes.",
        "Let the user list frrnodestates.",
    ),
    "peering-selected-by-other": Code(
        ACCEPTABLE,
        "Someone else's RouteAdvertisements would select a new FRRConfiguration, and break or leak its routes.",
        "Label that advertisement's own FRRConfigurations, and narrow its frrConfigurationSelector to them.",
    ),
    "bgp-state-unavailable": Code(
        ACCEPTABLE, "This frr-k8s does not report sessions, so none can be proved.", "Upgrade frr-k8s to 0.0.18."
    ),
    "bgp-session-down": Code(
        ACCEPTABLE,
        "A BGP session is not Established.",
        "Check the VLAN, addresses, ASNs and password on the peer, which must accept the node's connection. "
        "For a new node with no uplink, run heal. If connected-check-on is reported too, follow its fix first.",
    ),
    "connected-check-on": Code(
        WARNING,
        "FRR 10 can take an uplink's subnet for a kernel route, and with its connected check on never dials the peer.",
        "Set connected_check: false on the tenant or in day2net_evpn, and run apply or render. No session restarts.",
    ),
    "bfd-down": Code(WARNING, "BGP is up, but BFD is not.", "Switch BFD on at the peer."),
}
