"""Finding codes: a node's routing, and other policies."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "touches-primary-path": Code(
        ERROR,
        "The change touches an interface under the node's own address.",
        "Use a spare NIC or a new VLAN. To bond the primary NIC, use the bond_primary playbook (keyfiles and reboot).",
    ),
    "second-default-route": Code(
        WARNING, "A default route is added beside the node's own.", "Prefer routes to the subnets that you need."
    ),
    "resolvers-replaced": Code(
        WARNING,
        "Every resolver would be replaced, and a rollback may not restore them.",
        "Keep one that is known to work.",
    ),
    "route-not-in-vrf-table": Code(
        ERROR,
        "A route on a VRF port is in another table than the VRF's, or would land there.",
        "Run apply. In a policy of your own, write vrf-name from nmstate 2.2.55, the node's table-id from 2.2.39, "
        "and no table before that.",
    ),
    "route-table-may-go-stale": Code(
        ACCEPTABLE,
        "On nmstate 2.2.39 to 2.2.54 a tenant's route needs a table number, which a reboot can give to another tenant.",
        "Update nmstate to 2.2.55, or have the peers send the route. Otherwise run apply after every reboot.",
    ),
    "route-table-unknown": Code(
        WARNING,
        "Rendered routes of a tenant name no table. From nmstate 2.2.39 they land in the node's main table.",
        "Set day2net_nmstate_version. From nmstate 2.2.39, a route with no table lands in the node's main table.",
    ),
    "policy-conflict": Code(
        ACCEPTABLE, "Someone else's policy sets the same interface.", "Take the interface out of one of the two."
    ),
    "depends-on-later-policy": Code(
        WARNING,
        "A policy needs an interface from one whose name sorts later, so it fails on a fresh node.",
        "Rename them to sort in dependency order, or run again after adding nodes.",
    ),
}
