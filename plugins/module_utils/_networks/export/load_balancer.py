"""A tenant's pool, as its variables."""

from __future__ import annotations

from ..._base.documents import Json
from ..._objects.network import identity_of
from ..._objects.pools import USUAL_NAMESPACE, is_tenant_pool
from ..._objects.resources import ADDRESS_POOL, PEERING, Resource
from ..._objects.supplements import announces_pool
from ..shared.load_balancer import KEY
from .source import Export


def load_balancer_values(export: Export, member: Resource) -> Json:
    """Return `load_balancer` for the network that `member` is an object of, if that has a pool.

    Someone else's pool stays theirs: MetalLB announces it, and the variables would do so in another way.
    """
    identity = identity_of(member)
    pools = filter(is_tenant_pool, export.candidates(ADDRESS_POOL))
    pool = next((pool for pool in pools if identity_of(pool) == identity), None)
    if pool is None:
        return {}
    export.express(pool)
    for peering in filter(announces_pool, export.candidates(PEERING)):
        if identity_of(peering) == identity:
            export.express(peering)
    namespace = {} if pool.namespace == USUAL_NAMESPACE else {"namespace": pool.namespace}
    return {KEY: {"pool": list(pool.spec["addresses"]), **namespace}}
