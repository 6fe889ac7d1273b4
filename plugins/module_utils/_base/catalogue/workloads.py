"""Finding codes: workloads."""

from __future__ import annotations

from .code import ERROR, WARNING, Code

CODES = {
    "change-has-riders": Code(
        WARNING, "VLANs, tenants or SR-IOV functions ride on what changes.", "Expect a short break in their traffic."
    ),
    "network-still-in-use": Code(ERROR, "Pods still use the network.", "Stop or move those workloads first."),
    "namespace-held-by-network": Code(
        WARNING, "A namespace cannot finish terminating.", "Remove the network, or take the namespace out of it."
    ),
    "pods-without-uplink": Code(
        WARNING,
        "Tenant pods can land on nodes that have no uplink.",
        "Give those nodes an uplink, or keep the pods off them with a node selector.",
    ),
}
