"""Tells a field that only a later release has from one that is mistyped. The API server refuses both alike."""

from __future__ import annotations

import re
from dataclasses import replace

from .._base.findings import Finding
from .._kube.client import ApiError

_UNDECLARED = re.compile(r"(\S*)\.([^\s.]+): field not declared")
_UNSUPPORTED = re.compile(r'\.(transport): Unsupported value: "EVPN"|\.(topology): Unsupported value: "Localnet"')

_FOR_EVPN = "Upgrade to OpenShift 4.22 or later, which EVPN needs."
_FOR_LOCALNET = "Upgrade to OpenShift 4.19 or later, which a localnet network needs."
_FOR_RESERVED = "Upgrade to OpenShift 4.21 or later, which reserved addresses need."
# The fix for each field that an older OVN-Kubernetes or frr-k8s lacks, by its parent and its name.
_LATER_FIELDS = {
    ("network", "evpn"): _FOR_EVPN,
    ("network", "transport"): _FOR_EVPN,
    ("network", "localnet"): _FOR_LOCALNET,
    ("network", "topology"): _FOR_LOCALNET,
    ("layer2", "reservedSubnets"): _FOR_RESERVED,
    ("layer2", "infrastructureSubnets"): _FOR_RESERVED,
    ("layer2", "defaultGatewayIPs"): _FOR_RESERVED,
    ("spec", "networkSelectors"): "Upgrade OVN-Kubernetes.",
    ("neighbors", "dynamicASN"): "Give the peer's asn as a number, or upgrade frr-k8s.",
    ("neighbors", "enableGracefulRestart"): "Remove graceful_restart, or upgrade frr-k8s.",
    ("neighbors", "interface"): "Give the peer an address instead of unnumbered, or upgrade frr-k8s.",
    ("neighbors", "dualStackAddressFamily"): "Give one neighbor for each IP family, or upgrade frr-k8s.",
}


def explain_refusal(error: ApiError) -> Finding:
    """Return the finding for a refused write. It advises an upgrade only where an upgrade would help."""
    undeclared = _UNDECLARED.findall(error.message)
    fields = [(_last_key(parent), name) for parent, name in undeclared]
    fields += [("network", transport or topology) for transport, topology in _UNSUPPORTED.findall(error.message)]
    for field in fields:
        if field in _LATER_FIELDS:
            message = f"The cluster's schema is too old for the field {field[1]}"
            return Finding("schema-lacks-field", message, _LATER_FIELDS[field])
    if not undeclared:
        return error.finding
    parent, name = undeclared[0]
    fix = f"Correct or remove {name}. The command oc explain lists the fields that {parent.lstrip('.')} can have."
    return replace(error.finding, fix=fix)


def _last_key(path: str) -> str:
    return re.sub(r"\[[^]]*\]", "", path).rpartition(".")[2]
