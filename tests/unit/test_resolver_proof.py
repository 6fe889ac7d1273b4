"""Resolvers that a failed DNS probe left on one node do not reach the others."""

import pytest
from hosts import network
from tables import Site

from lab.node import DNS_PROBE_FAILED

DOUBT, DEAD = "resolvers-not-proven", "198.51.100.35"


def resolvers(*servers):
    return {"host_networks": [network("dns", dns={"servers": list(servers)})], "batch": [1]}


def site_whose_first_node_failed(keeps_the_resolver):
    site = Site(workers=["wk-1", "wk-2"])
    site.failures["wk-1"] = DNS_PROBE_FAILED
    site.fails("dns-probe-failed", **resolvers(DEAD))
    del site.failures["wk-1"]
    if keeps_the_resolver:
        site.edit_node("wk-1", **{"dns-resolver": {"config": {"server": [DEAD]}}})
    return site


@pytest.mark.parametrize("options", [{}, {"limit": ["wk-1"]}, {"skip": ["wk-1"]}], ids=str)
def test_a_rerun_does_not_carry_resolvers_on_that_the_handler_can_no_longer_probe(options):
    site = site_whose_first_node_failed(keeps_the_resolver=True)
    site.refuses(DOUBT, **resolvers(DEAD), **options, naming=[DEAD, "wk-1"])
    site.allows(**resolvers(DEAD), **options, accept=[DOUBT])


def test_other_resolvers_can_be_put_in_their_place():
    site_whose_first_node_failed(keeps_the_resolver=True).converges(**resolvers("198.51.100.53"))


def test_a_node_that_rolled_its_resolvers_back_is_tried_again():
    site_whose_first_node_failed(keeps_the_resolver=False).converges(**resolvers(DEAD))


def test_a_resolver_that_another_node_uses_is_not_in_doubt():
    site = site_whose_first_node_failed(keeps_the_resolver=True)
    site.edit_node("cp-1", **{"dns-resolver": {"config": {"server": [DEAD]}}})
    site.allows(**resolvers(DEAD), sparing=[DOUBT])
