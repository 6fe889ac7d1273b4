"""One cause is one finding, however many networks and nodes it reaches."""

import pytest
from hosts import network
from scenario import finding, findings
from snapshots import offline, take
from steering import make_sick, storage
from tables import Site

from golden import situations as s
from golden import variables as v
from lab import kube

NAMES = [f"vlan-{tag}" for tag in range(1, 13)]
BRIDGE = network(
    "vms", bridges=[{"name": "br-vm", "type": "linux", "ports": ["ens5"]}], ethernets=[{"name": "ens6", "mtu": 9000}]
)
SECONDARY = [{"name": name, "namespaces": ["vms"], "bridge": "br-vm"} for name in NAMES]
VARIABLES = {"host_networks": [BRIDGE], "secondary_networks": SECONDARY}


@pytest.fixture(scope="module")
def sick_site():
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(host_networks=[{**BRIDGE, "ethernets": None}], secondary_networks=SECONDARY)
    site.changes(**VARIABLES)
    make_sick(site, "wk-2")
    return site


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({**VARIABLES, "partial": True}, id="apply"),
        pytest.param({**VARIABLES, "partial": True, "accept": ["node-not-ready"]}, id="apply, accepted"),
        pytest.param({**VARIABLES, "module": "network_info"}, id="verify"),
        pytest.param({"module": "network_info"}, id="verify with no variables"),
        pytest.param({"mode": "heal"}, id="heal"),
        pytest.param({"mode": "rollback"}, id="rollback"),
    ],
)
def test_a_node_that_is_not_ready(sick_site, options):
    (found,) = sick_site.run(**options)["findings"]
    assert ("not Ready" in found["message"], found["nodes"]) == (True, ["wk-2"])


def test_that_node_in_a_snapshot(sick_site, tmp_path):
    take(sick_site, tmp_path)
    assert [found["code"] for found in offline(tmp_path, **VARIABLES)["findings"]] == ["node-not-ready"]


def test_a_refusal_for_that_node_is_never_hidden(sick_site):
    more = [{**entry, "name": f"new-{entry['name']}"} for entry in SECONDARY]
    result = sick_site.refuses("secondary-not-checked", host_networks=[BRIDGE], secondary_networks=more, partial=True)
    assert finding(result, "secondary-not-checked")["networks"] == [entry["name"] for entry in more]


def test_a_missing_bridge_under_many_networks():
    found = finding(Site().run(secondary_networks=SECONDARY), "secondary-bridge-missing")
    assert found["message"].startswith("Networks vlan-1, vlan-2, ")
    assert "vlan-8 and 4 more: no node has the Linux bridge br-vm" in found["message"]
    assert found["networks"] == NAMES


def vlans(mtu=1500):
    return [storage(mtu, name=f"net-{tag}", tag=tag) for tag in (10, 11, 12)]


def test_one_failure_of_a_bundle():
    site = Site()
    site.failures["wk-1"] = "InvalidArgument: no"
    result = site.fails("policy-failed", host_networks=vlans(), layout="per_node", retries=0)
    assert len(findings(result, "policy-failed")) == 1


def test_an_unfinished_edit_in_heal():
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(host_networks=vlans())
    site.succeeds(host_networks=vlans(1400), limit="wk-1")
    assert finding(site.run(mode="heal"), "left-for-later")["networks"] == ["net-10", "net-11", "net-12"]


def test_static_routes_that_every_node_lacks():
    site = Site.applied(s.edit(kube.FRR_CONFIG, "day2net-amber-routes", None))
    found = finding(site.run("network_info", vrf_lite=[v.AMBER]), "object-differs")
    assert found["message"] == "The FRRConfiguration with the static routes of amber is missing"
    assert found["nodes"] == ["wk-1", "wk-2"]
