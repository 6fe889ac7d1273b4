"""The sets of APIs that kinds of network need."""

from __future__ import annotations

from ..._objects import resources as kinds

POLICY_APIS = (kinds.POLICY, kinds.ENACTMENT, kinds.NODE_STATE)
CUDN_APIS = (kinds.NAMESPACE, kinds.CUDN)
BGP_APIS = (kinds.NAMESPACE, kinds.PEERING, kinds.SESSION)
UPLINK_APIS = (*POLICY_APIS, *CUDN_APIS, kinds.PEERING, kinds.SESSION, kinds.ADVERTISEMENT)
