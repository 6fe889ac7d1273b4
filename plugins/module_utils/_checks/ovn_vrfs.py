"""Refuses a policy that would take a VRF, or its management port, from OVN-Kubernetes."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.findings import Finding
from .._nmstate.link import Link
from .._nmstate.links.registry import type_named
from .._nmstate.route import FIRST_OVN_TABLE
from .._nmstate.state import OVN_PORT_PREFIX, NetState
from .._objects.cluster import Cluster
from .._objects.resources import CUDN
from .planned_node import NodePolicy, PlannedNode


def check_ovn_vrfs(node: PlannedNode, policy: NodePolicy, cluster: Cluster) -> Iterator[Finding]:
    name, title = node.node.name, policy.title
    for link in policy.state.links():
        if _is_tenant_vrf(link, cluster) or node.current.has_ovn_vrf(link.name):
            ports = ", ".join(_own_ports(link)) or "the port"
            fix = f"Write controller: {link.name} on {ports}, with no entry for the VRF."
            message = f"{title} restates VRF {link.name}, which OVN-Kubernetes owns"
            yield Finding("vrf-owned-by-ovn", message, fix, name, _harm(link, node.current))
        elif link.name.startswith(OVN_PORT_PREFIX):
            message = f"{title} names {link.name}, which OVN-Kubernetes owns"
            yield Finding("vrf-owned-by-ovn", message, "Remove that interface from the policy.", name)
        elif (link.table or 0) >= FIRST_OVN_TABLE:
            message = f"{title} gives VRF {link.name} table {link.table}, and OVN-Kubernetes deletes such VRFs"
            yield Finding("vrf-owned-by-ovn", message, f"Use a table below {FIRST_OVN_TABLE}.", name)


def _is_tenant_vrf(link: Link, cluster: Cluster) -> bool:
    return link.name in cluster.objects[CUDN] and (not link.type or type_named(link.type).routes_its_ports)


def _own_ports(vrf: Link) -> list[str]:
    ports = vrf.ports or ()
    return [port for port in ports if not port.startswith(OVN_PORT_PREFIX)]


def _harm(desired: Link, state: NetState) -> str:
    current = state.interfaces.get(desired.name) or Link(desired.name)
    harm = []
    if desired.ports is not None and (lost := [port for port in _own_ports(current) if port not in desired.ports]):
        harm.append(f"{', '.join(lost)} would leave the VRF")
    if desired.table and current.table and desired.table != current.table:
        harm.append(f"its table is {current.table}, not {desired.table}")
    return ", and ".join(harm)
