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
        "Run apply. For a policy of your own, give the route to an uplink in day2net_vrf_lite, or name the table: "
        "vrf-name from nmstate 2.2.55, the node's table-id from 2.2.39, and no table before that.",
    ),
    "route-table-may-go-stale": Code(
        ACCEPTABLE,
        "A policy's route in a tenant's VRF is saved with a table number, which a reboot can give to another tenant.",
        "Give the route to an uplink in day2net_vrf_lite, or have the peers send it.",
    ),
    "static-routes-not-moved": Code(
        WARNING,
        "A tenant's static routes are still in the policies of an earlier release, where a reboot can misplace them.",
        "Run apply, or render, once with day2net_move_routes: true. Each of the nodes then applies its policy again.",
    ),
    "static-route-differs": Code(
        ERROR,
        "A node's FRR lacks a static route of a tenant, or still has one that was dropped.",
        "Read the node's FRRNodeState, and the log of the reloader container in its frr-k8s pod.",
    ),
    "static-route-may-not-hold": Code(
        ACCEPTABLE,
        "After a reboot FRR may not install an IPv6 route with no global next hop, on an uplink with no fixed subnet.",
        "Give the route a global address as via, or have the peers send it.",
    ),
    "static-routes-not-checked": Code(
        ACCEPTABLE,
        "FRRNodeStates cannot be read, so nothing would show that the nodes run a tenant's new static routes.",
        "Let the user list frrnodestates.",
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
        "A policy needs an interface from another. A handler takes them in no fixed order, whatever their names, so "
        "the first can fail on a new or replaced node.",
        "Put both into one policy, or run again after a node is added or replaced.",
    ),
}
