"""Routes with a type, a weight or a metric, as the real nmstate stores and reports them."""

import json
from pathlib import Path

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._readiness import failures
from tables import Site

ADDRESSED = {
    "name": "ens5",
    "type": "ethernet",
    "state": "up",
    "ipv4": {"enabled": True, "dhcp": False, "address": [{"ip": "198.51.100.10", "prefix-length": 24}]},
}
TO = "203.0.113.0/24"


def hop(address="198.51.100.1", **more):
    return {"destination": TO, "next-hop-address": address, "next-hop-interface": "ens5", **more}


def policy(*routes):
    state = {"interfaces": [ADDRESSED], "routes": {"config": list(routes)}}
    spec = {"nodeSelector": {"kubernetes.io/hostname": "wk-1"}, "desiredState": state}
    return {"module": "nncp", "name": "routes", "spec": spec}


def routes_to(site, key):
    return [route.get(key) for route in site.machines["wk-1"].state()["routes"]["config"] if route["destination"] == TO]


@pytest.mark.parametrize("kind", ["blackhole", "unreachable", "prohibit"])
def test_a_route_that_no_node_reports_can_be_green_and_goes_alone(kind):
    site = Site()
    site.edit_node("wk-1", ADDRESSED, routes={"config": [hop(metric=50)]})
    site.converges(**policy({"destination": TO, "route-type": kind, "metric": 50}))
    assert "route-type: " + kind in site.plans(**policy())["diff"][0]["after"]
    site.converges(**policy())
    assert routes_to(site, "next-hop-address") == ["198.51.100.1"]


def test_a_route_that_the_node_has_with_another_metric_is_mended():
    site = Site()
    site.edit_node("wk-1", ADDRESSED, routes={"config": [hop(metric=150)]})
    site.converges(**policy(hop(metric=160)))
    assert routes_to(site, "metric") == [160]


def test_an_edit_of_a_weight_leaves_no_second_route():
    site = Site()
    site.converges(**policy(hop(weight=1), hop("198.51.100.2", weight=1)))
    site.converges(**policy(hop(weight=3), hop("198.51.100.2", weight=1)))
    assert sorted(routes_to(site, "weight")) == [1, 3]


def test_what_nmstate_cannot_parse_is_not_tried_again_and_its_cause_is_shown():
    steps = json.loads((Path(__file__).parent / "captured/nmstate/2.2.62/refusals.json").read_text())
    errors = [step["error"] for step in steps if "is not valid NetworkState" in (step["error"] or "")]
    assert len(errors) >= 3
    for error in errors:
        assert not failures.is_transient(error)
        assert failures.error_summary(f"a long log\n{error}").startswith(" ".join(error.split())[:200])
