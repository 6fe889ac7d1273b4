"""The records in a policy's annotations, which ensure that a removal deletes only what the collection created."""

from __future__ import annotations

import base64
import ipaddress
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping

from .._base.addresses import Address, parsed_subnet
from .._base.documents import Json, dicts_at, without_empty
from .._base.findings import Finding
from .._nmstate.ip import is_host_address
from .._nmstate.link import Difference
from .._nmstate.links.registry import defines
from .._nmstate.original import links_alone
from .._nmstate.state import NetState, read_desired
from .resources import DROPPED_ANNOTATION, ORIGINAL_ANNOTATION, Resource, desired_of

_VERSION = 1
UNREADABLE = (KeyError, TypeError, ValueError, zlib.error)
# All of an object's annotations may have 256 KiB, and the list of nodes needs its share.
_PLAIN_LIMIT = 16 * 1024
_LIMIT = 128 * 1024
_ANY_NODE = ""
# The entries that created an interface in format 1, which kept no record and refused any other missing interface.
_FORMAT_1_SECTIONS = {"link-aggregation", "bridge", "vrf", "vlan", "mac-vlan", "mac-vtap", "ipvlan", "vxlan", "veth"}
_FORMAT_1_TYPES = ("dummy", "ovs-interface")


def read_originals(policy: Resource | None) -> dict[str, Json]:
    """By node."""
    try:
        return _unpacked(policy)
    except UNREADABLE:
        return {}


def check_record(policy: Resource | None) -> Iterator[Finding]:
    try:
        _unpacked(policy)
    except UNREADABLE as error:
        message = (
            f"The annotation {ORIGINAL_ANNOTATION} of policy {policy and policy.object_key} cannot be read: {error}"
        )
        yield Finding("record-unreadable", message)


def _unpacked(policy: Resource | None) -> dict[str, Json]:
    if policy is None:
        return {}
    if ORIGINAL_ANNOTATION not in policy.annotations:
        edited = _edited_in_format_1(policy)
        return {_ANY_NODE: {"interfaces": edited}} if edited else {}
    groups = read_record(policy.annotations[ORIGINAL_ANNOTATION], "groups")
    return {node: dict(group["state"]) for group in groups for node in group["nodes"]}


def read_record(text: str, key: str) -> list[Json]:
    """Raises one of UNREADABLE."""
    record = json.loads(text)
    if record["version"] != _VERSION:
        raise ValueError(f"it has version {record['version']}")
    return list(json.loads(zlib.decompress(base64.b64decode(record["zlib"]))) if "zlib" in record else record[key])


def record_text(key: str, entries: list[Json]) -> str:
    text = _compact({"version": _VERSION, key: entries})
    if len(text) <= _PLAIN_LIMIT:
        return text
    return _compact({"version": _VERSION, "zlib": base64.b64encode(zlib.compress(_compact(entries).encode())).decode()})


def _edited_in_format_1(policy: Resource) -> list[Json]:
    """Links that a policy can make today, but that one with no record can only have found on its nodes."""
    entries = filter(defines, dicts_at(desired_of(policy), "interfaces"))
    return [
        {"name": entry.get("name"), "type": entry.get("type"), "state": "up"}
        for entry in entries
        if _FORMAT_1_SECTIONS.isdisjoint(entry) and entry.get("type") not in _FORMAT_1_TYPES
    ]


def original_on(node: str, originals: dict[str, Json]) -> Json:
    """Return the node's original state.

    A node that got a shared policy without a run is assumed to have had the interfaces that all the others had.
    """
    if node in originals or not originals:
        return originals.get(node, {})
    first, *rest = (dicts_at(links_alone(state), "interfaces") for state in originals.values())
    names = [{entry["name"] for entry in entries} for entries in rest]
    return without_empty(
        {"interfaces": [entry for entry in first if all(entry["name"] in node_names for node_names in names)]}
    )


def originals_annotation(originals: Mapping[str, Json], policy: Resource | None = None) -> dict[str, str]:
    """Empty if having none says the same. Where the settings do not fit, it still says which links were there."""
    if not any(originals.values()) and not (policy and _edited_in_format_1(policy)):
        return {}
    text = _packed(originals)
    if len(text) > _LIMIT:
        text = _packed({node: links_alone(state) for node, state in originals.items()})
    return {ORIGINAL_ANNOTATION: text}


def _packed(originals: Mapping[str, Json]) -> str:
    alike: dict[str, list[str]] = defaultdict(list)
    for node in sorted(originals):
        alike[_compact(originals[node])].append(node)
    return record_text("groups", [{"nodes": nodes, "state": originals[nodes[0]]} for nodes in alike.values()])


def _compact(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def dropped_annotation(stored: Resource | None, wanted: Resource) -> dict[str, str]:
    """Return the annotation with the /32 and /128 addresses that the policy once declared.

    On a node they look like another tool's.
    """
    earlier = read_desired(desired_of(stored))
    noted = _dropped(stored) if stored else {}
    dropped = {}
    for link in read_desired(desired_of(wanted)).links():
        old = earlier.counterpart(link)
        declared = [str(address) for address in old.addresses if is_host_address(address)] if old else []
        if gone := {*noted.get(link.name, ()), *declared} - set(map(str, link.addresses)):
            dropped[link.name] = sorted(gone)
    return {DROPPED_ANNOTATION: _compact(dropped)} if dropped else {}


def dropped_addresses(policy: Resource) -> list[Address]:
    texts = [str(text) for own in _dropped(policy).values() for text in own]
    return [ipaddress.ip_interface(text) for text in texts if parsed_subnet(text)]


def lingering_addresses(policy: Resource, node: NetState) -> Iterator[Difference]:
    for name, dropped in _dropped(policy).items():
        link = node.interfaces.get(name)
        held = map(str, link.addresses) if link else ()
        yield from (Difference(f"{name} still has {address}") for address in held if address in dropped)


def _dropped(policy: Resource) -> dict[str, list[str]]:
    if DROPPED_ANNOTATION not in policy.annotations:
        return {}
    try:
        return {name: list(addresses) for name, addresses in json.loads(policy.annotations[DROPPED_ANNOTATION]).items()}
    except (AttributeError, TypeError, ValueError):
        return {}
