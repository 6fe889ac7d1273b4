"""The module render and the filter manifests."""

from __future__ import annotations

from collections.abc import Iterable

from .._base.documents import Json
from .._base.findings import Finding
from .._networks.rendering import Site, render_networks
from .settings import request_of


def render(params: Json, earlier: Iterable[Json]) -> tuple[dict[str, list[Json]], list[Finding]]:
    site = Site(params["nodes"], params["nmstate_version"], params["frr_namespace"], earlier)
    return render_networks(request_of(params), site)
