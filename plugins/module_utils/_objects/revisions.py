"""A revision, and the Secret that holds it. docs/history.md has the format, which every later release must read."""

from __future__ import annotations

import base64
import gzip
import json
import zlib
from dataclasses import dataclass, field

from .._base.documents import Json, dig, number
from .network import object_name
from .policy_copies import is_entry
from .resources import SECRET, Resource

HISTORY_LABEL = "day2net.cluster/history"
NUMBER_LABEL = "day2net.cluster/revision"

RUNNING = "running"  # or killed
GREEN = "green"
PARTIAL = "partial"  # green for the nodes that it did not leave out
FAILED = "failed"
REVERTED = "reverted"
DAMAGED = "damaged"  # never stored

_TYPE = "day2net.cluster/revision"
_KEY = "revision.json.gz"
_VERSION = 1
_FIELDS = {
    "time": str,
    "user": str,
    "outcome": str,
    "summary": str,
    "variables": dict,
    "networks": list,
    "restores": int,
    "way_back": list,
    "open_batch": dict,
}


@dataclass
class Revision:
    number: int
    time: str = ""
    user: str = ""
    outcome: str = RUNNING
    summary: str = ""
    variables: Json = field(default_factory=dict)
    networks: list[list[str]] = field(default_factory=list)  # kind and name of each that the owner then has
    restores: int = 0  # for a rollback, the revision that it goes back to
    way_back: list[Json] = field(default_factory=list)  # while it runs, for a revert by the run that takes over
    open_batch: Json = field(default_factory=dict)  # one whose after_batch has not passed
    policies: list[Json] = field(default_factory=list)  # copies of the policies' records; release 1.0.0 kept none

    def describes_the_same(self, other: Revision) -> bool:
        return (self.variables, self.networks) == (other.variables, other.networks)


def damaged(revision_number: int, problem: str) -> Revision:
    return Revision(revision_number, outcome=DAMAGED, summary=problem)


def secret_name(owner: str, revision_number: int) -> str:
    return object_name("day2net-revision", owner, str(revision_number), unique_to=(owner, str(revision_number)))


def to_secret(revision: Revision, owner: str, namespace: str) -> Resource:
    record = {"version": _VERSION, **{key: getattr(revision, key) for key in _FIELDS}, "policies": revision.policies}
    packed = gzip.compress(json.dumps(record, sort_keys=True).encode(), mtime=0)
    content = {"type": _TYPE, "data": {_KEY: base64.b64encode(packed).decode()}}
    labels = {HISTORY_LABEL: owner, NUMBER_LABEL: str(revision.number)}
    return Resource(SECRET, secret_name(owner, revision.number), content, namespace, labels)


def read_revision(raw: Json) -> Revision:
    """No problem quotes the content, which can hold passwords."""
    revision_number = number(dig(raw, "metadata", "labels", NUMBER_LABEL)) or 0
    try:
        record = json.loads(gzip.decompress(base64.b64decode(raw["data"][_KEY])))
    except (KeyError, ValueError, OSError, EOFError, zlib.error):
        return damaged(revision_number, f"it has no gzipped JSON under {_KEY}")
    if dig(record, "version") != _VERSION:
        return damaged(revision_number, f"it is not of version {_VERSION}")
    if wrong := [key for key, form in _FIELDS.items() if not isinstance(record.get(key), form)]:
        return damaged(revision_number, f"it lacks {', '.join(wrong)}")
    if not all(map(_is_pair_of_texts, record["networks"])):
        return damaged(revision_number, "its networks are not kinds and names")
    policies = record.get("policies", [])
    if not (isinstance(policies, list) and all(map(is_entry, policies))):
        return damaged(revision_number, "its policies are not copies of records")
    return Revision(revision_number, policies=policies, **{key: record[key] for key in _FIELDS})


def _is_pair_of_texts(value: object) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [str, str]
