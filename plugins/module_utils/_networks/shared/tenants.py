"""A tenant: its options, its rules, its namespaces and its ClusterUserDefinedNetwork."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..._base.addresses import IPV6_MIN_MTU, Subnet
from ..._base.documents import Json, dig
from ..._base.findings import Finding, invalid
from ..._base.selectors import LabelSelector
from ..._objects.cluster import Cluster
from ..._objects.cni_meaning import HOST_PREFIXES, USUAL_POD_MTU
from ..._objects.network import Network, identity_of
from ..._objects.resources import CUDN, NAMESPACE, PRIMARY_NETWORK_LABEL, Resource
from ..._schema import values as parsers
from ..._schema.node_options import STATE
from ..._schema.schema import Option
from ..._schema.selectors import NAMESPACE_SELECTOR
from .load_balancer import LOAD_BALANCER, LoadBalancer
from .namespaces import check_namespace_choice, cudn_selector
from .peers import version_of

_SUBNET_KEYS = {
    "cidr": Option("str", "The subnet.", required=True, parse=parsers.cidr),
    "host_prefix": Option(
        "int",
        "Layer3 only. The prefix length of each node's subnet. The default is 24 for IPv4 and 64 for IPv6.",
        bounds=(1, 127),
    ),
}

# The fields of a CUDN that steer how its addresses are given out.
IPAM_FIELDS = ("ipam", "reservedSubnets", "defaultGatewayIPs")

TENANT_KEYS = {
    "name": Option(
        "str",
        "The name of the network and of its VRF; 15 characters at most.",
        required=True,
        parse=parsers.vrf_network_name,
    ),
    "state": STATE,
    "namespaces": Option(
        "str",
        "The namespaces on this network. Missing ones are created; none is ever deleted. Give either this or "
        "namespace_selector.",
        many=True,
        parse=parsers.dns_label,
    ),
    "namespace_selector": NAMESPACE_SELECTOR,
    "topology": Option("str", "The network's topology.", default="Layer3", choices=("Layer2", "Layer3")),
    "subnets": Option(
        "dict",
        "The pods' subnets, one for each IP family. Each is a CIDR, or a mapping.",
        many=True,
        required=True,
        options=_SUBNET_KEYS,
        shorthand="cidr",
    ),
    "mtu": Option("int", "The pods' MTU. The default is the cluster network's MTU.", bounds=(576, 65536)),
    "load_balancer": LOAD_BALANCER,
}


@dataclass(frozen=True)
class PodSubnet:
    cidr: Subnet
    own_host_prefix: int | None

    @property
    def host_prefix(self) -> int:
        return self.own_host_prefix or HOST_PREFIXES[self.cidr.version]


@dataclass(frozen=True)
class Tenant:
    name: str
    namespaces: tuple[str, ...]
    namespace_selector: LabelSelector
    topology: str
    subnets: tuple[PodSubnet, ...]
    mtu: int | None
    load_balancer: LoadBalancer | None  # read by nothing; it makes an edit of the pool an edit of the spec

    @classmethod
    def parse(cls, values: Json) -> Tenant:
        subnets = values["subnets"] or ()
        return cls(
            name=values["name"],
            namespaces=tuple(sorted(set(values["namespaces"] or ()))),
            namespace_selector=LabelSelector.read(values["namespace_selector"]),
            topology=values["topology"],
            subnets=tuple(
                PodSubnet(ipaddress.ip_network(subnet["cidr"]), subnet["host_prefix"])
                for subnet in subnets
                if subnet["cidr"]
            ),
            mtu=values["mtu"],
            load_balancer=LoadBalancer.parse(values),
        )

    @property
    def is_layer2(self) -> bool:
        return self.topology == "Layer2"

    @property
    def cidrs(self) -> list[Subnet]:
        """Return the tenant's subnets, IPv4 first."""
        return sorted((subnet.cidr for subnet in self.subnets), key=lambda cidr: cidr.version)

    @property
    def versions(self) -> set[int]:
        return {subnet.cidr.version for subnet in self.subnets}


def check_tenant(path: str, tenant: Tenant) -> Iterator[Finding]:
    yield from check_namespace_choice(path, tenant.namespaces, tenant.namespace_selector)
    if len(tenant.versions) < len(tenant.subnets):
        yield invalid(f"{path}.subnets", "two subnets have the same IP family", "Give one subnet for each IP family.")
    if 6 in tenant.versions and tenant.mtu and tenant.mtu < IPV6_MIN_MTU:
        yield Finding("mtu-out-of-range", f"{path}.mtu: IPv6 needs {IPV6_MIN_MTU} or more", "Raise the MTU.")
    for index, subnet in enumerate(tenant.subnets):
        where = f"{path}.subnets[{index}]"
        if not tenant.is_layer2:
            yield from _check_host_prefix(where, subnet)
        elif subnet.own_host_prefix:
            yield invalid(where, "Layer2 has no host_prefix", "Remove host_prefix.")


def _check_host_prefix(path: str, subnet: PodSubnet) -> Iterator[Finding]:
    cidr, length = subnet.cidr, subnet.host_prefix
    if length <= cidr.prefixlen:
        yield Finding("too-few-host-subnets", f"{path}: {cidr} cannot be split into /{length} for each node")
    elif cidr.version == 4 and length > 30:
        yield invalid(path, f"a /{length} leaves a node no address for pods", "Use a shorter host_prefix.")
    elif cidr.version == 6 and length != 64:
        yield invalid(path, "OVN-Kubernetes gives each node a /64 of IPv6", "Remove host_prefix.")


def tenant_namespaces(tenant: Tenant) -> list[Resource]:
    return [Resource(NAMESPACE, name, labels={PRIMARY_NETWORK_LABEL: ""}) for name in tenant.namespaces]


def tenant_cudn(network: Network, tenant: Tenant, cluster: Cluster, kept: tuple[str, ...] = ()) -> Resource:
    """Return the tenant's CUDN. `kept` are further fields that stay as stored, since the kind has no variable."""
    key, block = tenant.topology.lower(), _topology_block(tenant)
    stored = cluster.objects[CUDN].get(network.name)
    if stored and (stored_block := dig(stored.spec, "network", key)):
        _keep_as_made(block, stored_block, kept)
        _keep_mtu(block, stored_block, cluster.pod_mtu or USUAL_POD_MTU, identity_of(stored) == network.identity)
    selector = cudn_selector(network.name, tenant.namespaces, tenant.namespace_selector, cluster)
    spec = {"namespaceSelector": selector, "network": {"topology": tenant.topology, key: block}}
    return Resource(CUDN, network.name, spec, labels=network.labels)


def _topology_block(tenant: Tenant) -> Json:
    block: Json = {"role": "Primary"}
    if tenant.is_layer2:
        block["subnets"] = [str(subnet.cidr) for subnet in tenant.subnets]
    else:
        block["subnets"] = [{"cidr": str(subnet.cidr), "hostSubnet": subnet.host_prefix} for subnet in tenant.subnets]
    if tenant.mtu:
        block["mtu"] = tenant.mtu
    return block


def _keep_as_made(block: Json, stored: Json, kept: tuple[str, ...]) -> None:
    """Keep the stored form of an adopted, immutable network: the fields that variables cannot express, and the spelling
    of defaults.
    """
    block.update({key: stored[key] for key in ("joinSubnets", "infrastructureSubnets", *kept) if key in stored})
    spelt_out = list(map(_with_host_prefix, stored.get("subnets") or []))
    if len(spelt_out) == len(block["subnets"]) and all(subnet in spelt_out for subnet in block["subnets"]):
        block["subnets"] = stored["subnets"]


def _keep_mtu(block: Json, stored: Json, default: int, is_ours: bool) -> None:
    """Variables that leave out the 1400 of a network of ours hold on any cluster, as they always have."""
    is_omitted = is_ours and "mtu" not in block and stored.get("mtu") == USUAL_POD_MTU
    if is_omitted or block.get("mtu", default) == stored.get("mtu", default):
        block.pop("mtu", None)
        if "mtu" in stored:
            block["mtu"] = stored["mtu"]


def _with_host_prefix(subnet: Any) -> Any:
    if not isinstance(subnet, dict):
        return subnet
    return {"hostSubnet": HOST_PREFIXES[version_of(subnet["cidr"])], **subnet}
