"""Finding codes: a node's routing, and other policies."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "prefix-not-advertised": Code(
        WARNING, "A router's prefix is sent to none of its neighbors.", "Allow it in a neighbor's toAdvertise."
    ),
    "touches-primary-path": Code(
        ERROR,
        "The change touches an interface under the node's own address.",
        "Use a spare NIC or a new VLAN. To bond the primary NIC, use the bond_primary playbook (keyfiles and reboot).",
    ),
    "primary-path-owned-by-nmstate": Code(
        ACCEPTABLE,
        "The change alters a customised br-ex, or a link under it. The node keeps its address.",
        "Try it on one drained node with a console at hand, and go on with day2net_batch: 1.",
    ),
    "diverts-node-traffic": Code(
        ACCEPTABLE,
        "Routes, rules or an address would take the node's traffic to its gateway, its resolvers, other nodes, "
        "the cluster's own ranges or the world at large.",
        "Use a narrower or another subnet, or put the link in a VRF.",
    ),
    "route-on-generated-br-ex": Code(
        ACCEPTABLE,
        "A static route leaves by a br-ex that the node builds at each boot, which OpenShift does not support.",
        "Put the route on the gateway, or use another interface.",
    ),
    "touches-ovn-plumbing": Code(
        ACCEPTABLE,
        "The change alters a bridge, port, route, mapping or setting that OVN-Kubernetes runs on.",
        "Take it out of the policy. A localnet of your own needs a name of its own.",
    ),
    "resolvers-removed": Code(
        ACCEPTABLE, "The node would be left with no resolver.", "List the resolvers, or leave dns-resolver out."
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
        ACCEPTABLE,
        "Two policies on a node disagree about an interface, a route, a rule, the resolvers or a mapping.",
        "Take it out of one of the two.",
    ),
    "address-on-several-nodes": Code(
        ACCEPTABLE,
        "Several nodes would get one address, on a link that leads out of the node.",
        "Take the address out of extra_state, and give the link a subnet with a pool.",
    ),
    "adoption-loses-settings": Code(
        ACCEPTABLE,
        "An object that is adopted says something that its replacement does not.",
        "Add it to the variables or to extra_state, take it out of the object, or leave the object unadopted.",
    ),
    "namespace-selector-replaced": Code(
        WARNING,
        "An adopted network's own selector no longer decides which namespaces join it.",
        "List each new namespace under namespaces.",
    ),
    "depends-on-later-policy": Code(
        WARNING,
        "A policy needs an interface from one whose name sorts later, so it fails on a fresh node.",
        "Rename them to sort in dependency order, or run again after adding nodes.",
    ),
}
