"""Two policies on one node, in the sections beside interfaces."""

import pytest
from hosts import network, nm_address, nm_nic, nm_route, policy
from tables import Site

ROUTE = nm_route("203.0.113.0/24", "198.51.100.1", "ens5")
OTHER_HOP = {**ROUTE, "next-hop-address": "198.51.100.2"}
RULE = {"ip-from": "198.51.100.0/24", "route-table": 200, "priority": 1000}


def dns(**config):
    return {"dns-resolver": {"config": config}}


def routes(*entries):
    return {"routes": {"config": list(entries)}}


def rules(*entries):
    return {"route-rules": {"config": list(entries)}}


def mapping(**keys):
    return {"ovn": {"bridge-mappings": [{"localnet": "blue", **keys}]}}


DISAGREEING = {
    "resolvers": (dns(server=["10.250.0.2"]), dns(server=["10.250.0.2", "10.250.0.3"]), "the resolvers"),
    "search": (dns(search=["a.example"]), dns(search=["b.example"]), "the search domains"),
    "purge": (dns(search=["a.example"]), dns(), "the search domains"),
    "next-hop": (routes(ROUTE), routes(OTHER_HOP), "203.0.113.0/24"),
    "blackhole": (routes(ROUTE), routes({"destination": "203.0.113.0/24", "route-type": "blackhole"}), "203.0.113.0"),
    "metric": (routes({**ROUTE, "metric": 200}), routes({**ROUTE, "metric": 300}), "203.0.113.0/24"),
    "route-removed": (routes(ROUTE), routes({"next-hop-interface": "ens5", "state": "absent"}), "203.0.113.0/24"),
    "rule-table": (rules(RULE), rules({**RULE, "route-table": 201}), "rule from 198.51.100.0/24"),
    "rule-removed": (rules(RULE), rules({"route-table": 200, "state": "absent"}), "rule from 198.51.100.0/24"),
    "mapping": (mapping(bridge="br-ex"), mapping(state="absent"), "localnet blue"),
    "other-section": (
        {"ovs-db": {"external_ids": {"rack": "a"}}},
        {"ovs-db": {"external_ids": {"rack": "b"}}},
        "ovs-db",
    ),
}
AGREEING = {
    "same-resolvers": (dns(server=["10.250.0.2"]), dns(server=["10.250.0.2"], search=["a.example"])),
    "same-route": (routes(ROUTE), routes({**ROUTE, "table-id": 254})),
    "backup-route": (routes({**ROUTE, "metric": 200}), routes({**OTHER_HOP, "metric": 300})),
    "weights": (routes({**ROUTE, "weight": 1}), routes({**OTHER_HOP, "weight": 2})),
    "other-table": (routes(ROUTE), routes({**OTHER_HOP, "table-id": 200})),
    "removal-elsewhere": (routes(ROUTE), routes({**ROUTE, "table-id": 200, "state": "absent"})),
    "rules-in-order": (rules(RULE), rules({**RULE, "route-table": 201, "priority": 1001})),
    "other-ids": ({"ovs-db": {"external_ids": {"rack": "a"}}}, {"ovs-db": {"external_ids": {"row": "b"}}}),
}


def site_with(theirs):
    site = Site()
    site.edit_node("wk-1", nm_nic("ens5", ipv4=nm_address("198.51.100.7")))
    site.by_hand(policy("theirs", **theirs))
    return site


@pytest.mark.parametrize(("first", "second", "name"), DISAGREEING.values(), ids=DISAGREEING)
def test_policies_that_disagree_conflict_whichever_came_first(first, second, name):
    for theirs, ours in ((first, second), (second, first)):
        site_with(theirs).refuses("policy-conflict", module="nncp", **policy("mine", **ours), naming=[name, "theirs"])


@pytest.mark.parametrize(("theirs", "ours"), AGREEING.values(), ids=AGREEING)
def test_policies_that_can_both_hold_do_not_conflict(theirs, ours):
    site_with(theirs).allows(module="nncp", **policy("mine", **ours))


def test_two_networks_of_one_run_conflict_too():
    networks = [network(name, extra_state=dns(search=[f"{name}.example"])) for name in ("one", "two")]
    Site().refuses("policy-conflict", host_networks=networks, naming=["one and two", "search domains"])
