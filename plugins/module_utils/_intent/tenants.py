"""A tenant's namespaces and its ClusterUserDefinedNetwork."""

from __future__ import annotations

from .._model.network import Network
from .._model.resources import CUDN, NAMESPACE, NAMESPACE_NAME_LABEL, PRIMARY_NETWORK_LABEL, Json, Resource
from .rules import host_prefix


def tenant_resources(network: Network, tenant: Json) -> list[Resource]:
    names = sorted(set(tenant["namespaces"]))
    block: Json = {"role": "Primary"}
    if tenant["topology"] == "Layer3":
        block["subnets"] = [{"cidr": each["cidr"], "hostSubnet": host_prefix(each)} for each in tenant["subnets"]]
    else:
        block["subnets"] = [each["cidr"] for each in tenant["subnets"]]
    if tenant["mtu"]:
        block["mtu"] = tenant["mtu"]
    spec = {
        "namespaceSelector": {"matchExpressions": [{"key": NAMESPACE_NAME_LABEL, "operator": "In", "values": names}]},
        "network": {"topology": tenant["topology"], tenant["topology"].lower(): block},
    }
    return [
        *(Resource(NAMESPACE, name, labels={PRIMARY_NETWORK_LABEL: ""}) for name in names),
        Resource(CUDN, network.name, spec, labels=network.labels),
    ]
