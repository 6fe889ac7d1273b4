"""day2net_secondary_networks: a further network of VMs and pods. Each type has its file in secondary/."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from .._base.documents import Json
from .._base.findings import Finding
from .._checks.secondary_objects import check_secondary_objects
from .._objects.cluster import Cluster
from .._objects.cni_meaning import meaning_of
from .._objects.cudns import network_spec_of
from .._objects.network import Handling, Network
from .._objects.resources import ATTACHMENT, CUDN, NAMESPACE, NODE_STATE, PRIMARY_NETWORK_LABEL, UDN, ApiKind, Resource
from .._objects.stages import BRIDGE_NETWORKS
from .._plan.changes import Plan
from .._schema.schema import Option
from .base import Definition, Entry, NetworkKind
from .context import BuildContext
from .secondary.bridges import BRIDGE
from .secondary.builder import build_network
from .secondary.keys import KEYS
from .secondary.localnet import LOCALNET
from .secondary.registry import check_network, named_types
from .secondary.spec import SecondaryNetwork
from .secondary.udns import plain_type

if TYPE_CHECKING:
    from .export.source import Export


class SecondaryNetworks(NetworkKind[SecondaryNetwork]):
    label = "secondary-network"
    variable = "secondary_networks"
    option = Option("dict", "Further networks for VMs and pods, such as the site's VLANs.", many=True, options=KEYS)
    needs = (NAMESPACE, ATTACHMENT)
    named_object = CUDN
    handling = Handling(stages={ATTACHMENT: BRIDGE_NETWORKS})

    def parse(self, values: Json) -> SecondaryNetwork:
        return SecondaryNetwork.parse(values)

    def validate_definition(self, definition: Definition[SecondaryNetwork]) -> Iterator[Finding]:
        first_named: dict[str, str] = {}
        for spec in definition.specs():
            for key in (f"{namespace}/{spec.object_name}" for namespace in spec.namespaces):
                if (first := first_named.setdefault(key, spec.name)) != spec.name:
                    yield Finding("duplicate-name", f"{self.variable}: {first} and {spec.name} both define {key}")

    def validate(self, path: str, spec: SecondaryNetwork) -> Iterator[Finding]:
        return check_network(path, spec)

    def apis_to_read(self, definition: Definition[SecondaryNetwork]) -> tuple[ApiKind, ...]:
        return (*self.needs, CUDN, UDN, NODE_STATE)

    def in_build_order(self, definition: Definition[SecondaryNetwork]) -> list[Entry[SecondaryNetwork]]:
        """A selector may match a namespace that another entry creates."""
        return sorted(definition.entries, key=lambda entry: bool(entry.values["namespace_selector"]))

    def build(self, network: Network, path: str, spec: SecondaryNetwork, context: BuildContext) -> Iterator[Finding]:
        return build_network(network, path, spec, context)

    def finish(self, context: BuildContext) -> None:
        """A namespace of a primary network needs its label, whichever network creates it."""
        primary = context.tenant_namespaces()
        for network in context.networks:
            for index, resource in enumerate(network.resources):
                if resource.kind == NAMESPACE and resource.name in primary:
                    network.resources[index] = replace(resource, labels={**resource.labels, PRIMARY_NETWORK_LABEL: ""})

    def claims(self, network: Network, values: Json, context: BuildContext) -> list[Resource]:
        """Never a namesake of another type. With no type, the entry means a localnet or a bridge network."""
        cluster, types = context.cluster, named_types(values) or [LOCALNET, BRIDGE]
        keys = [f"{name}/{values['object_name'] or network.name}" for name in values["namespaces"] or ()]
        udns = filter(None, [cluster.objects[CUDN].get(network.name), *map(cluster.objects[UDN].get, keys)])
        claimed = [udn for udn in udns if plain_type(network_spec_of(udn)) in types]
        for definition in filter(None, map(cluster.objects[ATTACHMENT].get, keys)):
            if any(network_type.is_of_type(meaning_of(definition, None)) for network_type in types):
                claimed.append(definition)
        return [resource for resource in claimed if not resource.has_owner]

    def preflight(self, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
        yield from check_secondary_objects(plan, cluster)

    def export(self, export: Export) -> list[Json]:
        from .export.secondary import export_secondary_networks

        return export_secondary_networks(export)


SECONDARY_NETWORKS = SecondaryNetworks()
