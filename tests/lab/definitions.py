"""What OVN-Kubernetes' own settings make of a network's attachment definition."""

from __future__ import annotations

import ipaddress

from .kube import Json
from .world import Settings

PRECONFIGURED = ("reservedSubnets", "infrastructureSubnets", "defaultGatewayIPs")


def _block(cudn: Json) -> Json:
    network = cudn["spec"]["network"]
    return dict(network.get(network["topology"].lower(), {}))


def foreign_family(cudn: Json, settings: Settings) -> str:
    """The error for a primary network in an IP family that the cluster lacks."""
    block = _block(cudn)
    if block.get("role") != "Primary":
        return ""
    for entry in block.get("subnets", []):
        version = ipaddress.ip_network(entry["cidr"] if isinstance(entry, dict) else entry, strict=False).version
        if version not in settings.ip_versions:
            return f"network is attempting to use ipv{version} subnets but the cluster does not support ipv{version}"
    return ""


def preconfigured(cudn: Json, settings: Settings) -> Json:
    """With the switch off they are left out, and nothing says so."""
    block = _block(cudn)
    return {key: ",".join(block[key]) for key in PRECONFIGURED if key in block and settings.preconfigured_addresses}
