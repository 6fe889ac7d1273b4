"""Refuses a policy that would take a VRF, or its management port, from OVN-Kubernetes."""

from __future__ import annotations

from collections.abc import Iterator

from ..._base.findings import Finding
from ..._nmstate.state import FIRST_OVN_TABLE, OVN_PORT_PREFIX, Link, NetState
from ..._objects.cluster import Cluster
from ..._objects.resources import CUDN
from .planned_node import NodePolicy, PlannedNode


def check_ovn_vrfs(planned: PlannedNode, declared: NodePolicy, cluster: Cluster) -> Iterator[Finding]:
    node, title = planned.node.name, declared.title
    for link in declared.state.links():
        is_tenant = link.name in cluster.objects[CUDN] and link.type in ("vrf", "")
        if is_tenant or planned.current.has_ovn_vrf(link.name):
            ports = [port for port in link.ports or () if not port.startswith(OVN_PORT_PREFIX)]
            fix = f"Write controller: {link.name} on {', '.join(ports) or 'the port'}, with no entry for the VRF."
            message = f"{title} restates VRF {link.name}, which OVN-Kubernetes owns"
            yield Finding("vrf-owned-by-ovn", message, fix, node, _harm(link, planned.current))
        elif link.name.startswith(OVN_PORT_PREFIX):
            message = f"{title} names {link.name}, which OVN-Kubernetes owns"
            yield Finding("vrf-owned-by-ovn", message, "Take it out of the policy.", node)
        elif (link.table or 0) >= FIRST_OVN_TABLE:
            message = f"{title} gives VRF {link.name} table {link.table}, and OVN-Kubernetes deletes such VRFs"
            yield Finding("vrf-owned-by-ovn", message, f"Use a table below {FIRST_OVN_TABLE}.", node)


def _harm(wish: Link, current: NetState) -> str:
    present = current.interfaces.get(wish.name) or Link(wish.name)
    kept = present.ports if wish.ports is None else wish.ports
    lost = [port for port in present.ports or () if port not in (kept or ()) and not port.startswith(OVN_PORT_PREFIX)]
    harm = [f"{', '.join(lost)} would leave the VRF"] if lost else []
    if wish.table and present.table and wish.table != present.table:
        harm.append(f"its table is {present.table}, not {wish.table}")
    return ", and ".join(harm)
