"""What an approved plan binds: each object, its content, and the nodes that it reaches."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from functools import lru_cache

from .._base.documents import Json, unknown_keys
from .._base.findings import Finding
from .._base.masking import masked, secrets_in
from .._base.names import digest, join_names
from .._objects.compare import plain_spec
from .._objects.resources import POLICY, RECORD_ANNOTATIONS, Resource
from .._objects.supplements import communities_in, originates, tagging
from .._readiness.policies import subject
from .changes import Change, Plan

_DELETION = "deletion"
_LENGTH = 20
_STRETCHING_ROUNDS = 200_000


def digests_of(change: Change, cluster_uid: str) -> list[str]:
    """One for each request of the change. They hold for one cluster alone."""
    contents = [_content(each, cluster_uid) for each in (change.removal, change.wanted) if each]
    if change.wanted is None or change.recreate:
        contents.append(_DELETION)
    return [digest(cluster_uid, change.resource.path, content, length=_LENGTH) for content in contents]


def _content(resource: Resource, salt: str) -> str:
    """Less what the cluster fills in as the run goes: table numbers, a node's subnets, and our records."""
    spec = resource.spec
    if resource.kind == POLICY:
        spec = plain_spec(resource)
    elif originates(resource):
        spec = tagging(spec, communities_in(spec), [])
    secrets = [_stretched(secret, salt) for secret in sorted(secrets_in(spec))]
    annotations = unknown_keys(resource.annotations, RECORD_ANNOTATIONS)
    return json.dumps([masked(spec), secrets, resource.labels, annotations], sort_keys=True, default=str)


@lru_cache(maxsize=256)
def _stretched(secret: str, salt: str) -> str:
    """A plan goes into tickets, where a plain hash would let anyone try passwords quickly."""
    return hashlib.pbkdf2_hmac("sha256", secret.encode(), f"day2net {salt}".encode(), _STRETCHING_ROUNDS).hex()


def check_approved(plan: Plan, approved: Json, cluster_uid: str) -> Iterator[Finding]:
    digests: dict[tuple[str, str], set[str]] = {}
    nodes: dict[tuple[str, str], set[str]] = {}
    for entry in approved["plan"]:
        digests.setdefault((entry["kind"], entry["name"]), set()).update(entry["digests"])
        nodes.setdefault((entry["kind"], entry["name"]), set()).update(entry["nodes"])
    for change in plan.writes():
        key = (change.request.kind, change.request.name)
        if key not in digests:
            yield _refusal(change, "which the approved plan does not name")
        elif not digests[key].issuperset(digests_of(change, cluster_uid)):
            yield _refusal(change, "but not as the approved plan has it")
        elif further := set(change.nodes) - nodes[key]:
            yield _refusal(change, f"which now reaches {join_names(further)} too")


def _refusal(change: Change, problem: str) -> Finding:
    resource = change.resource
    title = subject(resource) if resource.kind == POLICY else resource.title
    return Finding("plan-not-approved", f"The run would {change.action} {title}, {problem}", node=resource.node)
