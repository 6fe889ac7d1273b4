"""Finding codes: advertisements that end SNAT."""

from __future__ import annotations

from .code import ACCEPTABLE, Code

CODES = {
    "default-network-advertised": Code(
        ACCEPTABLE,
        "Advertising the default network ends SNAT for all its pods at once. Their egress stops unless the fabric "
        "routes the pod subnets back to the nodes.",
        "Check that the peers accept the pod subnets and that firewalls allow them, and use a maintenance window.",
    ),
    "ip-family-not-advertised": Code(
        ACCEPTABLE,
        "Advertising the default network ends SNAT for both IP families, but no node has a peer for one of them.",
        "Give the nodes a peer for each IP family, unless the pods need no egress in that one.",
    ),
    "advertisement-without-peer": Code(
        ACCEPTABLE,
        "An advertisement ends SNAT on nodes that have no BGP session to send its routes over. A run that is not the "
        "cause makes its writes, and then fails.",
        "Give those nodes a peer for each IP family: in an uplink of day2net_routed, or in an FRRConfiguration that "
        "the advertisement selects.",
    ),
    "received-routes-divert-nodes": Code(
        ACCEPTABLE,
        "Routes from a peer in the default VRF could divert the nodes' own traffic, such as that to the API server.",
        "In receive, list only the prefixes that the pods must reach through those peers.",
    ),
    "advertisement-in-use": Code(
        ACCEPTABLE,
        "The routes of a network with running pods would be withdrawn, which ends their connections with the fabric.",
        "Stop or move those workloads first, or keep the advertisement.",
    ),
}
