"""day2net_secondary_networks: a VLAN of the site as a further interface of VMs and pods."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator
from typing import Any

from .._base.addresses import DEFAULT_MTU, IPV6_MIN_MTU
from .._base.documents import Json
from .._base.findings import Finding, invalid
from .._checks.bridge_uplinks import in_service
from .._checks.features import check_features
from .._checks.secondary_objects import check_secondary_objects
from .._objects.cluster import Cluster
from .._objects.network import Handling, Network
from .._objects.nodes import Node
from .._objects.resources import ATTACHMENT, CUDN, NAMESPACE, NODE_STATE, PRIMARY_NETWORK_LABEL, ApiKind, Resource
from .._objects.secondary import read_secondary
from .._objects.stages import BRIDGE_NETWORKS
from .._plan.changes import Plan
from .._schema import values as parsers
from .._schema.node_options import STATE
from .._schema.schema import BadValueError, Option, as_text, shown
from .base import Definition, NetworkKind
from .context import BuildContext
from .export.secondary import export_secondary_networks
from .export.source import Export
from .shared.policies import check_selector
from .shared.secondary import SecondaryNetwork, bridge_definitions, localnet_cudn

_LONGEST_LOCALNET = 253
_MOST_EXCLUDED = 25


def _localnet_name(value: Any) -> str:
    """Open vSwitch keeps the mappings as one text, with these marks between them."""
    name = as_text(value)
    if len(name) > _LONGEST_LOCALNET or "," in name or ":" in name:
        fix = f"Use up to {_LONGEST_LOCALNET} characters, with no comma or colon."
        raise BadValueError(f"{shown(name)} is not the name of a localnet", fix)
    return name


_KEYS = {
    "name": Option(
        "str", "The network's name, by which VMs and pods ask for it.", required=True, parse=parsers.dns_name
    ),
    "state": STATE,
    "namespaces": Option(
        "str",
        "The namespaces that may use the network. Missing ones are created; none is ever deleted.",
        many=True,
        required=True,
        parse=parsers.dns_label,
    ),
    "localnet": Option(
        "str", "The name of the network's bridge mapping. Give either this or bridge.", parse=_localnet_name
    ),
    "bridge": Option("str", "The network's Linux bridge. Give either this or localnet.", parse=parsers.interface_name),
    "vlan": Option(
        "int", "The network's VLAN id. The network is untagged by default.", bounds=(1, 4094), absence="untagged"
    ),
    "mtu": Option("int", "The workloads' MTU. The default is the MTU of the parent interface.", bounds=(576, 65535)),
    "subnets": Option(
        "str",
        "Localnet only. The subnets from which workloads get addresses, one for each IP family. If omitted, "
        "OVN-Kubernetes assigns no addresses.",
        many=True,
        parse=parsers.cidr,
        absence="that no addresses are assigned",
    ),
    "exclude_subnets": Option(
        "str",
        "Addresses, CIDRs or first-last ranges that are never assigned, such as the router's address.",
        many=True,
        parse=parsers.address_range,
        tidy=parsers.as_cidrs,
        absence="that any address may be assigned",
    ),
    "node_selector": Option(
        "dict",
        "The labels of the nodes that must all have the mapping or bridge.",
        parse=parsers.labels,
        absence="every node",
    ),
    "bridge_marker": Option(
        "bool", "Bridge only. Schedule VMs where KubeVirt's bridge-marker has seen the bridge. True by default."
    ),
    "mac_spoof_check": Option(
        "bool", "Bridge only. Drop frames from any MAC but the workload's own. False by default."
    ),
}


class SecondaryNetworks(NetworkKind[SecondaryNetwork]):
    label = "secondary-network"
    variable = "secondary_networks"
    option = Option("dict", "VLANs of the site for VMs and pods, on a localnet or a bridge.", many=True, options=_KEYS)
    needs = (NAMESPACE, ATTACHMENT)
    named_object = CUDN
    handling = Handling(stages={ATTACHMENT: BRIDGE_NETWORKS})

    def parse(self, values: Json) -> SecondaryNetwork:
        return SecondaryNetwork.parse(values)

    def validate(self, path: str, spec: SecondaryNetwork) -> Iterator[Finding]:
        if bool(spec.localnet) == bool(spec.bridge):
            yield invalid(path, "either localnet or bridge is needed", "Give one of the two.")
        elif spec.localnet:
            yield from _check_localnet(path, spec)
        elif spec.subnets or spec.exclude_subnets:
            key = "subnets" if spec.subnets else "exclude_subnets"
            yield invalid(
                f"{path}.{key}", "a bridge network assigns no addresses", "Remove that key, or use a localnet network."
            )

    def apis_to_read(self, definition: Definition[SecondaryNetwork]) -> tuple[ApiKind, ...]:
        return (*self.needs, CUDN, NODE_STATE)

    def build(self, network: Network, path: str, spec: SecondaryNetwork, context: BuildContext) -> Iterator[Finding]:
        cluster = context.cluster
        if spec.localnet:
            yield from check_features((CUDN,), cluster)
        if spec.node_selector:
            yield from check_selector(f"{path}.node_selector", spec.node_selector, cluster)
        selected = [cluster.nodes[name] for name in cluster.matching(spec.node_selector)]
        having = [node for node in selected if context.bridge_uplinks[node.name].has(spec.anchor)]
        network.nodes = [node.name for node in (selected if spec.node_selector else having)]

        mtu = spec.mtu or _default_mtu(spec, in_service(having, spec.node_selector), context)
        if mtu is None:
            mtu = DEFAULT_MTU
            yield Finding("secondary-mtu-assumed", f"Network {spec.name}: the MTU of {spec.anchor.name} is not known")
        network.resources += _namespaces(spec, context)
        if spec.localnet:
            network.resources.append(localnet_cudn(network, spec, mtu, cluster))
        else:
            network.resources += bridge_definitions(network, spec, mtu, cluster)

    def claims(self, network: Network, values: Json, context: BuildContext) -> list[Resource]:
        """Never a tenant's network or another plugin's definition that has the name."""
        cluster = context.cluster
        named = [] if values["bridge"] else [cluster.objects[CUDN].get(network.name)]
        if not values["localnet"]:
            named += [cluster.objects[ATTACHMENT].get(f"{name}/{network.name}") for name in values["namespaces"] or ()]
        return [
            definition
            for definition in named
            if definition and not definition.has_owner and read_secondary(definition, cluster)
        ]

    def preflight(self, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
        yield from check_secondary_objects(plan, cluster)

    def export(self, export: Export) -> list[Json]:
        return export_secondary_networks(export)


SECONDARY_NETWORKS = SecondaryNetworks()


def _namespaces(spec: SecondaryNetwork, context: BuildContext) -> list[Resource]:
    """Return the network's namespaces.

    A namespace that a tenant has too needs its label, whichever network creates it.
    """
    tenants = context.tenant_namespaces()
    return [
        Resource(NAMESPACE, name, labels={PRIMARY_NETWORK_LABEL: ""} if name in tenants else {})
        for name in spec.namespaces
    ]


def _default_mtu(spec: SecondaryNetwork, nodes: list[Node], context: BuildContext) -> int | None:
    """Return the default MTU.

    A localnet's MTU cannot change. A bridge network's rises with its interface, and never falls under its workloads.
    """
    cluster = context.cluster
    if spec.localnet and (made := read_secondary(cluster.objects[CUDN].get(spec.name), cluster)):
        return made.mtu
    ports = filter(None, (context.bridge_uplinks[node.name].narrowest(spec.anchor) for node in nodes))
    underneath = min((mtu for mtu, _port in ports), default=0)
    stored = (cluster.objects[ATTACHMENT].get(f"{name}/{spec.name}") for name in spec.namespaces)
    earlier = filter(None, (read_secondary(definition, cluster) for definition in stored))
    return (
        max(
            [
                underneath,
                *(earlier_network.mtu for earlier_network in earlier if earlier_network.anchor.name == spec.bridge),
            ]
        )
        or None
    )


def _check_localnet(path: str, spec: SecondaryNetwork) -> Iterator[Finding]:
    if spec.bridge_marker is not None:
        yield invalid(
            f"{path}.bridge_marker", "only a bridge network has this option", "Remove the option from the network."
        )
    if spec.mac_spoof_check is not None:
        problem = "only a bridge network has this option, because OVN always checks the MAC on a localnet"
        fix = "Remove the option. A VM that sends from other MACs needs a bridge network."
        yield invalid(f"{path}.mac_spoof_check", problem, fix)
    versions = [ipaddress.ip_network(subnet).version for subnet in spec.subnets]
    if len(set(versions)) < len(versions):
        yield invalid(f"{path}.subnets", "two subnets have the same IP family", "Give one subnet for each IP family.")
    if 6 in versions and spec.mtu and spec.mtu < IPV6_MIN_MTU:
        yield Finding("mtu-out-of-range", f"{path}.mtu: IPv6 needs {IPV6_MIN_MTU} or more", "Raise the MTU.")
    yield from _check_excluded(f"{path}.exclude_subnets", spec)


def _check_excluded(path: str, spec: SecondaryNetwork) -> Iterator[Finding]:
    """Check exclude_subnets.

    The API server accepts an entry outside the subnets, and the network then never works and cannot be edited.
    """
    if len(spec.exclude_subnets) > _MOST_EXCLUDED:
        problem = f"these addresses make {len(spec.exclude_subnets)} CIDRs; the limit is {_MOST_EXCLUDED}"
        yield invalid(path, problem, "Exclude fewer and larger blocks, each aligned to a CIDR boundary.")
    subnets = [ipaddress.ip_network(subnet) for subnet in spec.subnets]
    for excluded in map(ipaddress.ip_network, spec.exclude_subnets):
        if not any(excluded[0] in subnet and excluded[-1] in subnet for subnet in subnets):
            yield invalid(
                path,
                f"{excluded} is outside the network's subnets",
                "Correct exclude_subnets, or add that range to subnets.",
            )
