"""The module render and the filter manifests."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._checks.attachment_names import check_rendered_names
from .._networks.new_manifests import check_new_localnets, check_new_secrets
from .._output.rendering import Site, is_unlisted, render_networks
from .._schedule.controls import Controls
from .settings import request_of


def unlisted_files(params: Json, files: Mapping[str, list[Json]]) -> list[str]:
    request = request_of(params)
    return [name for name, manifests in files.items() if is_unlisted(manifests, request)]


def render(
    params: Json, earlier: Iterable[Json], kept: Sequence[Json] = (), writes_files: bool = False
) -> tuple[dict[str, list[Json]], list[Finding]]:
    site = Site(params["nodes"], params["nmstate_version"], params["frr_namespace"], list(earlier), kept)
    batching = Controls(params["batch"], params["batch_by"]) if params["wave_per_batch"] else None
    request = request_of(params)
    files, findings = render_networks(request, site, batching)
    manifests = [manifest for listed in files.values() for manifest in listed]
    findings += check_new_localnets(manifests, site.earlier)
    findings += check_rendered_names(manifests)
    if writes_files:
        findings += check_new_secrets(manifests, site.earlier)
    if any(finding.blocks(request.accept) for finding in findings):
        raise RunError(*findings)
    return files, findings
