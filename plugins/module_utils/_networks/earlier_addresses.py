"""The addresses that a change replaces, which a rollback gives back."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.network import Network, identity_of
from .._objects.resources import POLICY, Resource
from .._objects.revisions import Addresses, Name
from .shared.addresses import address_record


def recorded_addresses(owner: str, names: Collection[Name], cluster: Cluster) -> dict[Name, Addresses]:
    """Return what the stored policies of these networks give their nodes."""
    policies: dict[Name, list[Resource]] = {name: [] for name in names}
    for policy in cluster.all(POLICY):
        stored_by, kind, name = identity_of(policy)
        if stored_by == owner and (kind, name) in policies:
            policies[kind, name].append(policy)
    return {name: _addresses_in(own) for name, own in policies.items()}


def _addresses_in(policies: Iterable[Resource]) -> Addresses:
    addresses: dict[str, dict[str, list[str]]] = {}
    for policy in policies:
        for interface, address in address_record(policy):
            addresses.setdefault(policy.node, {}).setdefault(interface, []).append(str(address))
    return addresses


def check_addresses(network: Network, earlier: Addresses | None, cluster: Cluster) -> Iterator[Finding]:
    """Name each node that a rollback gives another address than it had. `earlier` is None if that is not recorded."""
    now = recorded_addresses(network.owner, [network.kind_and_name], cluster)[network.kind_and_name]
    for node, interfaces in _addresses_in(network.of_kind(POLICY)).items():
        if earlier is None:
            if _flat(interfaces) - _flat(now.get(node, {})):
                message = (
                    f"The earlier addresses of {network.name} are not recorded, so a node may get a different address"
                )
                yield Finding("not-put-back", message, node=node)
            continue
        for interface, given in interfaces.items():
            lost = set(earlier.get(node, {}).get(interface, ())) - set(given)
            if lost:
                message = f"An earlier address of {network.name} is no longer free"
                detail = f"{interface} gets {', '.join(given)} instead of {', '.join(sorted(lost))}"
                yield Finding("not-put-back", message, node=node, detail=detail)


def _flat(interfaces: Mapping[str, Sequence[str]]) -> set[str]:
    return {address for own in interfaces.values() for address in own}
