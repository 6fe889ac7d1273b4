"""A revision, and the Secret that holds it. Every later release must read it: docs/development/stored-formats.md."""

from __future__ import annotations

import base64
import gzip
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .._base.documents import Json, dig, has_form, number, unknown_keys
from .network import object_name
from .policy_copies import is_entry
from .resources import SECRET, Resource

HISTORY_LABEL = "day2net.cluster/history"
NUMBER_LABEL = "day2net.cluster/revision"

RUNNING = "running"  # or killed
GREEN = "green"
PARTIAL = "partial"  # successful on the nodes that it did not leave out
FAILED = "failed"
REVERTED = "reverted"
DAMAGED = "damaged"  # never stored

VERSION = 2
_TYPE = "day2net.cluster/revision"
_KEY = "revision.json.gz"
_LARGEST = 1000 * 1000  # a Secret holds 1 MiB

Name = tuple[str, str]  # a network's kind and name
Addresses = Mapping[str, Mapping[str, Sequence[str]]]  # by node, then by interface

_FORM_1: Json = {
    "time": str,
    "user": str,
    "outcome": str,
    "summary": str,
    "variables": dict,
    "networks": [[str]],
    "restores": int,
    "way_back": (list, type(None)),
    "open_batch": dict,
}
_FORM_2: Json = {
    **_FORM_1,
    "reason": str,
    "changed": [[str]],
    "changes": [str],
    "proofs": [{"network": [str], "nodes": [str], "established": bool}],
    "addresses_before": [{"network": [str], "addresses": [{"node": str, "interface": str, "ips": [str]}]}],
    "nodes_ready": int,
    "nodes_total": int,
    "has_succeeded": bool,
}
_FORMS = {1: _FORM_1, 2: _FORM_2}
_NOT_PLAIN = ("networks", "changed", "proofs", "addresses_before")


class Proof(NamedTuple):
    """The nodes on which a successful run saw a network ready, as the revision describes it."""

    nodes: frozenset[str]
    is_established: bool  # no node outside a limit was left without it


@dataclass(frozen=True)
class Revision:
    """One change of what an owner wants."""

    number: int
    version: int = VERSION
    time: str = ""
    user: str = ""
    reason: str = ""
    summary: str = ""
    variables: Json = field(default_factory=dict)  # the variables of all the owner's networks
    networks: frozenset[Name] = frozenset()  # also those that are older than the record, and have no variables
    changed: frozenset[Name] = frozenset()  # since the revision before
    changes: Sequence[str] = ()  # in the variables' words
    restores: int = 0  # for a rollback, the revision that it goes back to
    # The earlier addresses of the changed networks.
    addresses_before: Mapping[Name, Addresses] = field(default_factory=dict)
    # How far runs have come with it.
    outcome: str = RUNNING
    has_succeeded: bool = False  # on some nodes at least
    nodes_ready: int = 0
    nodes_total: int = 0
    proofs: Mapping[Name, Proof] = field(default_factory=dict)
    way_back: list[Json] | None = field(default_factory=list)  # what a revert restores; None if that is not known
    open_batch: Json = field(default_factory=dict)  # a batch whose after_batch has not succeeded
    policies: list[Json] = field(default_factory=list)  # copies of the policies' records


def damaged(revision_number: int, problem: str) -> Revision:
    return Revision(revision_number, outcome=DAMAGED, summary=problem)


def secret_name(owner: str, revision_number: int) -> str:
    return object_name("day2net-revision", owner, str(revision_number), unique_to=(owner, str(revision_number)))


def to_secret(revision: Revision, owner: str, namespace: str) -> Resource:
    """Return the revision as a Secret.

    A revision that would be too large loses the data that only a later run's revert needs.
    """
    packed = _packed(revision)
    if len(packed) > _LARGEST:
        packed = _packed(replace(revision, way_back=None))
    content = {"type": _TYPE, "data": {_KEY: base64.b64encode(packed).decode()}}
    labels = {HISTORY_LABEL: owner, NUMBER_LABEL: str(revision.number)}
    return Resource(SECRET, secret_name(owner, revision.number), content, namespace, labels)


def _packed(revision: Revision) -> bytes:
    record = {key: getattr(revision, key) for key in (*_FORM_2, "policies")}
    record["version"] = VERSION
    record["networks"] = sorted(revision.networks)
    record["changed"] = sorted(revision.changed)
    record["proofs"] = [
        {"network": name, "nodes": sorted(proof.nodes), "established": proof.is_established}
        for name, proof in sorted(revision.proofs.items())
    ]
    record["addresses_before"] = [
        {"network": name, "addresses": _address_entries(addresses)}
        for name, addresses in sorted(revision.addresses_before.items())
    ]
    return gzip.compress(json.dumps(record, sort_keys=True).encode(), compresslevel=6, mtime=0)


def _address_entries(addresses: Addresses) -> list[Json]:
    entries = []
    for node, interfaces in addresses.items():
        entries += [{"node": node, "interface": name, "ips": ips} for name, ips in interfaces.items()]
    return entries


def read_revision(raw: Json) -> Revision:
    """Parse a revision's Secret. No error quotes the content, which can contain passwords."""
    revision_number = number(dig(raw, "metadata", "labels", NUMBER_LABEL)) or 0
    try:
        record = json.loads(gzip.decompress(base64.b64decode(raw["data"][_KEY])))
    except (KeyError, ValueError, OSError, EOFError, zlib.error):
        return damaged(revision_number, f"it has no gzipped JSON under {_KEY}")
    form = _FORMS.get(number(dig(record, "version")) or 0)
    if form is None:
        return damaged(revision_number, "it is of a version that this release does not know")
    if wrong := [key for key, own in form.items() if not has_form(record.get(key), own)]:
        return damaged(revision_number, f"it lacks {', '.join(wrong)}")
    policies = record.get("policies", [])
    if not (isinstance(policies, list) and all(map(is_entry, policies))):
        return damaged(revision_number, "its policies are not copies of records")
    try:
        return _from_record(revision_number, {key: record[key] for key in ("version", *form)}, policies)
    except ValueError:
        return damaged(revision_number, "its networks are not kinds and names")


def _from_record(revision_number: int, record: Json, policies: list[Json]) -> Revision:
    proofs = {}
    for entry in record.get("proofs", ()):
        proofs[_name(entry["network"])] = Proof(frozenset(entry["nodes"]), entry["established"])
    return Revision(
        revision_number,
        networks=frozenset(map(_name, record["networks"])),
        changed=frozenset(map(_name, record.get("changed", ()))),
        proofs=proofs,
        addresses_before={_name(own["network"]): _addresses(own) for own in record.get("addresses_before", ())},
        policies=policies,
        **unknown_keys(record, _NOT_PLAIN),
    )


def _name(words: list[str]) -> Name:
    kind, name = words
    return kind, name


def _addresses(entry: Json) -> Addresses:
    addresses: dict[str, dict[str, list[str]]] = {}
    for own in entry["addresses"]:
        addresses.setdefault(own["node"], {})[own["interface"]] = own["ips"]
    return addresses
