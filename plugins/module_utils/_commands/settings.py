"""A module's options as the layers below take them."""

from __future__ import annotations

from .._base.documents import Json
from .._converge.options import RolloutOptions
from .._probe.options import ProbeOptions


def rollout_options(params: Json) -> RolloutOptions:
    return RolloutOptions(
        params["accept"], params["batch"], params["patience"], params["retries"], params["session_settle"]
    )


def probe_options(params: Json) -> ProbeOptions:
    return ProbeOptions(
        params["accept"],
        params.get("patience", 0),
        params["node_access"],
        params["ssh_args"],
        params["namespace"],
        params["node_image"],
    )
