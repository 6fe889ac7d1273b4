"""A cluster's objects as variables. Whatever the variables cannot say is listed."""

from __future__ import annotations

from ..._base.documents import Json, without_empty
from ..._base.findings import Finding
from ..._objects.cluster import Cluster
from ..._objects.network import FRR_CONFIGURATION, HOST_NETWORK, NNCP, SINGLE_CUDN, UNDERLAY
from .evpn import export_evpn
from .hosts import export_host_networks
from .pod_vrfs import export_pod_vrfs
from .source import Export
from .tenants import export_vrf_lite


def export_variables(cluster: Cluster, owner: str) -> tuple[Json, list[Finding]]:
    export = Export(cluster, owner, (NNCP, SINGLE_CUDN, FRR_CONFIGURATION))
    # Host networks get what the others leave of the policies.
    tenants = export_vrf_lite(export)
    evpn = export_evpn(export, UNDERLAY)
    hosts = export_host_networks(export, HOST_NETWORK)
    variables = {"host_networks": hosts, "vrf_lite": tenants, "evpn": evpn, "pod_vrfs": export_pod_vrfs(export)}
    export.note_the_rest()
    return without_empty(variables), export.findings
