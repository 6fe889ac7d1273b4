"""A dead resolver, under a handler that retries by itself."""

import pytest
from hosts import network

DEAD = "198.51.100.35"


@pytest.mark.lab(workers=["wk-1", "wk-2"])
def test_the_handlers_second_attempt_does_not_carry_a_dead_resolver_on(lab, tenants):
    lab.kill_resolver(DEAD)
    wrong = {"host_networks": [network("dns", dns={"servers": [DEAD]})], "batch": [1]}
    tenants.fails("resolvers-not-proven", **wrong, naming=[DEAD, "wk-1"])
    tenants.refuses("resolvers-not-proven", **wrong)
    assert lab.attempts() == {"wk-1": 2}
