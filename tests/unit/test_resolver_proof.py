"""Resolvers that a failed DNS probe left on one node do not reach the others."""

import pytest
from hosts import network
from scenario import findings
from tables import Site

from lab import kube
from lab.node import probe_failure

DOUBT, DEAD = "resolvers-not-proven", "198.51.100.35"


def resolvers(*servers):
    return {"host_networks": [network("dns", dns={"servers": list(servers)})], "batch": [1]}


def site_whose_first_node_failed(keeps_the_resolver):
    site = Site(workers=["wk-1", "wk-2"])
    site.failures["wk-1"] = probe_failure("dns", {})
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


class RetryingSite(Site):
    """Its handlers count one failed attempt before each success on the nodes of `retrying`."""

    retrying = ("wk-1",)

    def report(self, policy, node, condition):
        super().report(policy, node, condition)
        if node in self.retrying:
            enactment = self.objects[kube.NNCE]["", f"{node}.{policy['metadata']['name']}"]
            enactment["status"]["retryCount"] = {str(policy["metadata"]["generation"]): 1}


def nodes_using(site, server):
    return [name for name, machine in site.machines.items() if server in machine.config.dns["server"]]


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_resolvers_that_only_a_handlers_retry_applied_go_no_further(layout):
    site, wanted = RetryingSite(workers=["wk-1", "wk-2"]), {**resolvers(DEAD), "layout": layout}
    site.fails(DOUBT, **wanted, naming=[DEAD, "wk-1"])
    site.refuses(DOUBT, **wanted, nodes=["wk-2"])
    assert nodes_using(site, DEAD) == ["wk-1"]

    site.changes(**wanted, accept=[DOUBT])
    assert nodes_using(site, DEAD) == ["wk-1", "wk-2"]
    assert not site.succeeds(**wanted)["changed"]


def test_a_revert_takes_them_off_again():
    site = RetryingSite(workers=["wk-1", "wk-2"])
    site.fails(DOUBT, **resolvers(DEAD), on_failure="revert")
    assert nodes_using(site, DEAD) == []


def test_a_retry_is_no_matter_once_an_earlier_node_has_passed_the_probe():
    site = RetryingSite(workers=["wk-1", "wk-2"])
    site.retrying = ("wk-2",)
    assert findings(site.converges(**resolvers("198.51.100.53")), DOUBT) == []


def test_a_retry_is_no_matter_where_the_old_resolver_stays():
    site = RetryingSite(workers=["wk-1", "wk-2"])
    site.converges(**resolvers(*site.machines["wk-1"].config.dns["server"], DEAD))


def test_heal_gives_a_new_node_the_resolvers_of_a_successful_run():
    site = RetryingSite()
    site.changes(**resolvers("198.51.100.53"), accept=[DOUBT])
    site.add_node("wk-2")
    site.changes(mode="heal")
    assert nodes_using(site, "198.51.100.53") == ["wk-1", "wk-2"]
