"""The Secrets that hold BGP passwords of ours. Such a Resource's `spec` is the Secret's `type` and `data`."""

from __future__ import annotations

import base64
from collections.abc import Iterable
from dataclasses import replace

from .._base.documents import Json, dig, without_empty
from .._base.names import digest
from . import frr
from .network import Network
from .resources import SECRET, Resource

BASIC_AUTH = "kubernetes.io/basic-auth"


def secret_prefix(network: Network) -> str:
    return f"day2net-{network.name}-password-"


def secret_name(network: Network, peer: str, scope: str) -> str:
    """Nothing of the password goes into it, so a new one is an edit of the Secret alone."""
    return secret_prefix(network) + digest(network.kind, network.name, peer, scope)


def read_secret(raw: Json) -> Resource:
    content = {"type": raw.get("type"), "data": without_empty({"password": dig(raw, "data", "password")})}
    return replace(Resource.read(SECRET, raw), spec=content, co_managed=False)


def spellings(secret: Resource | None) -> set[str]:
    """Return the password, in each form in which an error could quote it."""
    encoded = dig(secret.spec, "data", "password") if secret else None
    return {encoded, base64.b64decode(encoded).decode(errors="replace")} if encoded else set()


def own_secrets(network: Network, names: Iterable[str]) -> set[str]:
    return {name for name in names if name.startswith(secret_prefix(network))}


def secret_names(peerings: Iterable[Resource]) -> set[str]:
    return {name for peering in peerings for name in frr.secret_names(peering.spec)}
