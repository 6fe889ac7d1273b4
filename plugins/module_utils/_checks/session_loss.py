"""The nodes that a peering edit leaves without a working BGP session.

Such an edit reaches all nodes at once, and the new sessions stay down until the peer has been changed to match.
"""

from __future__ import annotations

from collections.abc import Collection

from .._base.addresses import parsed_subnet
from .._objects.anchors import Anchor, Hold
from .._objects.cluster import Cluster
from .._objects.resources import SESSION
from .._objects.status import Session
from .._plan.changes import Plan
from .._plan.peering_plan import ending_sessions


class SessionLoss:
    def __init__(self, plan: Plan, cluster: Cluster) -> None:
        ending = ending_sessions(plan, cluster)
        reported = cluster.sessions if ending else {}
        established = {session for session, state in reported.items() if state.is_up}
        # A session that is down carries nothing. Where the cluster cannot tell, any may be up.
        is_reported = SESSION not in cluster.missing_kinds | cluster.unknown_kinds
        self._ending = _by_node(ending & established if is_reported else ending)
        self._staying = _by_node(established - ending)

    @property
    def nodes(self) -> list[str]:
        """Return the nodes on which a working session ends."""
        return list(self._ending)

    def cause(self, node: str, anchor: Anchor, fabric_peers: Collection[str]) -> str:
        """Return why the anchor's workloads on the node lose their routes, or nothing if another session stays."""
        staying = [session for session in self._staying.get(node, ()) if _carries(session, anchor, fabric_peers)]
        for session in self._ending.get(node, ()):
            is_replaced = any(_shares_a_family(session, other) for other in staying)
            if _carries(session, anchor, fabric_peers) and not is_replaced:
                return f"the {session.title} ends, and no other session takes over"
        return ""


def _by_node(sessions: set[Session]) -> dict[str, list[Session]]:
    grouped: dict[str, list[Session]] = {}
    for session in sorted(sessions):
        grouped.setdefault(session.node, []).append(session)
    return grouped


def _carries(session: Session, anchor: Anchor, fabric_peers: Collection[str]) -> bool:
    if anchor.hold == Hold.VTEP:
        return not session.vrf and session.peer in fabric_peers
    return anchor.hold == Hold.VRF and session.vrf == anchor.name


def _shares_a_family(first: Session, second: Session) -> bool:
    """Return whether the two peers carry a common IP family.

    An unnumbered peer, which is named by its interface, can carry both IP families.
    """
    one, other = parsed_subnet(first.peer), parsed_subnet(second.peer)
    return one is None or other is None or one.version == other.version
