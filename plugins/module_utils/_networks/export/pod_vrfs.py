"""Attachments whose CNI chain ends in the vrf plugin."""

from __future__ import annotations

from ..._base.documents import Json, dicts_at, without_empty
from ..._objects.attachments import attachment_key, config_of
from ..._objects.resources import ADDITIONAL_NETWORK, ATTACHMENT, RESOURCE_ANNOTATION, Resource
from ..pod_vrfs import CNI_VERSION
from .source import Export


def export_pod_vrfs(export: Export) -> list[Json]:
    found = []
    for resource in (*export.candidates(ATTACHMENT), *export.candidates(ADDITIONAL_NETWORK)):
        plugins = dicts_at(config_of(resource), "plugins")
        if len(plugins) == 2 and plugins[1].get("type") == "vrf":
            export.express(resource)
            found.append(_values(resource, *plugins))
    return found


def _values(resource: Resource, interface_plugin: Json, vrf_plugin: Json) -> Json:
    version = config_of(resource).get("cniVersion")
    own_version = {} if version in (None, "", CNI_VERSION) else {"cniVersion": version}
    return without_empty(
        {
            "name": resource.name,
            "namespace": attachment_key(resource).split("/")[0],
            "vrf": vrf_plugin.get("vrfname"),
            "table": vrf_plugin.get("table") or None,
            "cni": {**own_version, **interface_plugin},
            "managed_by": "network_operator" if resource.kind == ADDITIONAL_NETWORK else None,
            "resource_name": resource.annotations.get(RESOURCE_ANNOTATION),
        }
    )
