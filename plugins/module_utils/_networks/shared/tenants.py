"""A tenant's namespaces and its ClusterUserDefinedNetwork."""

from __future__ import annotations

from ..._base.documents import Json, dig
from ..._objects.network import Network
from ..._objects.resources import CUDN, NAMESPACE, NAMESPACE_NAME_LABEL, PRIMARY_NETWORK_LABEL, Resource
from ..context import BuildContext
from .rules import host_prefix

_DEFAULT_MTU = 1400


def tenant_resources(
    network: Network, tenant: Json, context: BuildContext, unsaid: tuple[str, ...] = ()
) -> list[Resource]:
    """`unsaid` are further fields that this kind of network has no variable for."""
    names = sorted(set(tenant["namespaces"]))
    block: Json = {"role": "Primary"}
    if tenant["topology"] == "Layer3":
        block["subnets"] = [{"cidr": each["cidr"], "hostSubnet": host_prefix(each)} for each in tenant["subnets"]]
    else:
        block["subnets"] = [each["cidr"] for each in tenant["subnets"]]
    if tenant["mtu"]:
        block["mtu"] = tenant["mtu"]
    stored = context.cluster.objects[CUDN].get(network.name)
    _keep_as_made(block, dig(stored and stored.spec, "network", tenant["topology"].lower()) or {}, unsaid)
    spec = {
        "namespaceSelector": {"matchExpressions": [{"key": NAMESPACE_NAME_LABEL, "operator": "In", "values": names}]},
        "network": {"topology": tenant["topology"], tenant["topology"].lower(): block},
    }
    return [
        *(Resource(NAMESPACE, name, labels={PRIMARY_NETWORK_LABEL: ""}) for name in names),
        Resource(CUDN, network.name, spec, labels=network.labels),
    ]


def _keep_as_made(block: Json, stored: Json, unsaid: tuple[str, ...]) -> None:
    """An adopted network is immutable too, so it keeps what variables cannot say, and its spelling of defaults."""
    block.update({key: stored[key] for key in ("joinSubnets", "infrastructureSubnets", *unsaid) if key in stored})
    if block.get("mtu", _DEFAULT_MTU) == stored.get("mtu", _DEFAULT_MTU) and stored:
        block.pop("mtu", None)
        block.update({"mtu": stored["mtu"]} if "mtu" in stored else {})
    spelt_out = [
        {"hostSubnet": host_prefix({**each, "host_prefix": None}), **each} if isinstance(each, dict) else each
        for each in stored.get("subnets") or []
    ]
    if len(spelt_out) == len(block["subnets"]) and all(each in spelt_out for each in block["subnets"]):
        block["subnets"] = stored["subnets"]
