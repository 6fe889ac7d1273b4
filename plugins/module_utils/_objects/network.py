"""One entry of the variables, compiled to the objects that it needs."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .._base.address_sets import AddressSet
from .._base.documents import Json
from .._base.findings import Finding
from .._base.names import digest
from .._nmstate.state import stated_addresses
from .nodes import Node
from .resources import (
    ADDRESSES_ANNOTATION,
    HOSTNAME_LABEL,
    KIND_LABEL,
    NETWORK_LABEL,
    NODE_ANNOTATION,
    OWNER_LABEL,
    POLICY,
    POOL_OF_LABEL,
    ROUTES_OF_LABEL,
    ApiKind,
    Resource,
)
from .stages import UNDERLAYS, UPLINKS, Stage

# The rank in a policy's name tells what it is for, and is higher than that of any policy that it builds on.
HOST_RANK = 20
HOST_BUNDLE_RANK = 50
UNDERLAY_RANK = 60
UPLINK_RANK = 70

_LABEL_LIMIT = 63

Identity = tuple[str, str, str]  # a network's owner, kind and name, as its objects' labels have them


@dataclass(frozen=True)
class Handling:
    """The facts about a kind of network that the plan and the stages need."""

    stages: Mapping[ApiKind, Stage] = field(default_factory=dict)  # where they are not the usual ones
    is_given: bool = False  # the objects are the user's own specs, not compiled from variables
    awaits_transport: bool = False  # the CUDN is accepted only with its advertisement
    # The advertisement may end SNAT for running pods, so it follows its sessions, and its removal needs consent.
    guards_advertising: bool = False

    @property
    def has_uplinks(self) -> bool:
        return self.stages.get(POLICY) in (UNDERLAYS, UPLINKS)


@dataclass
class NicUse:
    """What a network's roles of day2net_nics came to."""

    nics: dict[str, dict[str, str]] = field(default_factory=dict)  # by node, then role
    lacking: set[tuple[str, str]] = field(default_factory=set)  # nodes, each with a role that it has no NIC for
    faults: list[Finding] = field(default_factory=list)


class FarEnd(NamedTuple):
    """A peer with its uplink. Only the variables know the subnet of an uplink that has no lease yet."""

    address: str  # for an unnumbered peer, the name of the interface
    interface: str
    subnet: str


@dataclass
class Network:
    kind: str  # the label of its kind
    name: str
    owner: str
    absent: bool = False
    resources: list[Resource] = field(default_factory=list)
    nodes: list[str] = field(default_factory=list)  # every selected node, also those that cannot be reached
    node_selector: Json = field(default_factory=dict)  # where its links must be, if no object of it says so
    claims: list[Resource] = field(default_factory=list)  # what an absent network names, whoever made it
    facts: Json = field(default_factory=dict)  # added to its entry in the result
    handling: Handling = field(default_factory=Handling)  # set by the network's kind
    # The nodes for each uplink label, if not every selected node is to have it.
    admitted: dict[str, set[str]] = field(default_factory=dict)
    pools: list[AddressSet] = field(default_factory=list)  # what its interfaces' addresses are drawn from
    only_on: frozenset[str] = frozenset()  # if any are given, the run touches only the objects of these nodes
    nic_use: NicUse = field(default_factory=NicUse)
    far_ends: dict[str, tuple[FarEnd, ...]] = field(default_factory=dict)  # by node

    @property
    def has_uplinks(self) -> bool:
        return self.handling.has_uplinks

    @property
    def selector(self) -> dict[str, str]:
        """Without the owner, so that an adoption does not unselect anything and withdraw its routes."""
        return {KIND_LABEL: self.kind, NETWORK_LABEL: label_value(self.name)}

    @property
    def labels(self) -> dict[str, str]:
        return {OWNER_LABEL: self.owner, **self.selector}

    @cached_property
    def identity(self) -> Identity:
        return (self.owner, self.kind, label_value(self.name))

    @property
    def kind_and_name(self) -> tuple[str, str]:
        return self.identity[1:]

    def of_kind(self, kind: ApiKind) -> list[Resource]:
        return [resource for resource in self.resources if resource.kind == kind]


def identity_of(resource: Resource) -> Identity:
    labels = resource.labels
    name = labels.get(NETWORK_LABEL) or labels.get(ROUTES_OF_LABEL) or labels.get(POOL_OF_LABEL, "")
    return (labels.get(OWNER_LABEL, ""), labels.get(KIND_LABEL, ""), name)


def namespaced_name(namespace: str, name: str) -> str:
    """Return the name of a network that is one object. A label takes no slash, and a namespace has no dot."""
    return f"{namespace}.{name}" if namespace else name


def label_value(name: str) -> str:
    return name if len(name) <= _LABEL_LIMIT else object_name(name, unique_to=(name,))


def object_name(*words: str, unique_to: tuple[str, ...]) -> str:
    """Return a readable name that fits a label value. The digest keeps apart what joining or cutting would confuse."""
    suffix = digest(*unique_to)
    readable = re.sub(r"[^a-z0-9]+", "-", "-".join(words).lower())
    return f"{readable[: _LABEL_LIMIT - len(suffix) - 1].strip('-')}-{suffix}"


def node_policy_name(kind: str, network: str, rank: int, node: str) -> str:
    return object_name("day2net", str(rank), network, node, unique_to=(kind, network, node))


def node_policy(network: Network, rank: int, node: Node, state: Json) -> Resource:
    # Apart from the spec, so that an address that someone edits there shows as drift and not as the record.
    record = {name: [str(address.ip) for address in own] for name, own in stated_addresses(state).items()}
    return Resource(
        POLICY,
        node_policy_name(network.kind, network.name, rank, node.name),
        {"nodeSelector": {HOSTNAME_LABEL: node.hostname}, "desiredState": state},
        labels=network.labels,
        annotations={NODE_ANNOTATION: node.name, ADDRESSES_ANNOTATION: json.dumps(record, sort_keys=True)},
    )


def rank_of(policy: Resource) -> int:
    ranked = re.match(r"day2net-([0-9]{2})-", policy.name)
    return int(ranked[1]) if ranked else HOST_RANK
