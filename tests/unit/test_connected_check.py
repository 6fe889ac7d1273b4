"""FRR 10 can take NetworkManager's route to a subnet for a kernel route, and then dials no peer that it checks."""

import pytest
import yaml
from ansible_collections.day2net.cluster.plugins.module_utils._base.masking import MASK, masked
from scenario import PEER, PEER6, POOL6, WORKER, amber, findings, uplink
from tables import Site
from tenants import evpn

from golden import product
from golden.variables import APPLIED
from lab import kube
from upgrade.trees import BEFORE_RELEASE_2, stored, write_tree

ON = "connected-check-on"
OFF = " bgp disable-ebgp-connected-route-check\nexit\n"
NETWORKS = APPLIED["network"]


def raw_configs(manifests):
    specs = [manifest["spec"] for manifest in manifests if manifest.get("kind") == kube.FRR_CONFIG.kind]
    return [spec["raw"]["rawConfig"] for spec in specs if "bgp" in spec and "raw" in spec]


def rendered(**variables):
    return raw_configs(product.manifests({**variables, "nodes": {"wk-1": WORKER}}))


def with_check(value):
    tenants = [{**tenant, "connected_check": value} for tenant in NETWORKS["vrf_lite"]]
    return {**NETWORKS, "vrf_lite": tenants, "evpn": {**NETWORKS["evpn"], "connected_check": value}}


@pytest.fixture
def upgraded():
    """The site as release 1.0.0 peered."""
    site = Site.applied()
    for peering in site.objects[kube.FRR_CONFIG].values():
        if OFF in peering["spec"].get("raw", {}).get("rawConfig", ""):
            del peering["spec"]["raw"]
    return site


@pytest.mark.parametrize("asn", [64513, "external"])
def test_only_the_peering_of_nodes_with_uplinks_turns_the_check_off(asn):
    tenant = amber(uplink(peers=[{**PEER, "asn": asn}]), topology="Layer2", communities=["64512:1"])
    assert rendered(vrf_lite=[tenant]) == [f"router bgp 64512 vrf amber\n{OFF}"]


def test_an_underlay_turns_it_off_in_the_default_vrf():
    underlay = evpn()
    assert rendered(evpn=underlay) == [f"router bgp {underlay['asn']}\n{OFF}"]


@pytest.mark.parametrize(
    "tenant",
    [
        amber(uplink(peers=[{**PEER, "asn": 64512}])),
        amber(uplink(peers=[{**PEER, "asn": "internal"}])),
        amber(uplink(peers=[{**PEER, "multihop": True}])),
        amber(uplink(vlan=None, ipv4=None, peers=[{"unnumbered": True, "asn": "external"}])),
        amber(uplink(ipv4=None, ipv6=POOL6, peers=[PEER6]), subnets=["2001:db8:10::/48"]),
        amber(connected_check=True),
    ],
)
def test_no_raw_configuration_where_none_is_needed_or_wanted(tenant):
    assert rendered(vrf_lite=[tenant]) == []


def test_a_check_that_is_kept_on_is_named():
    Site().warns(ON, vrf_lite=[amber(connected_check=True)], naming=["amber", PEER["address"]])
    Site().allows(vrf_lite=[amber()], sparing=[ON])


def test_an_upgrade_writes_nothing_and_warns(upgraded):
    result = upgraded.plans(**NETWORKS)
    assert not result["changed"]
    assert findings(result, ON)
    verified = upgraded.run("network_info", **NETWORKS)
    assert verified["ready"]
    assert findings(verified, ON)


def test_turning_it_off_edits_only_the_peerings_and_withdraws_nothing(upgraded):
    result = upgraded.allows(**with_check(False), sparing=[ON, "routes-withdrawn", "cuts-workloads"])
    written = {(entry["action"], entry["kind"]) for entry in result["plan"]}
    assert written == {("update", kube.FRR_CONFIG.kind)}
    assert "connected_check" in result["summary"]


def test_once_off_it_stays_off_unasked():
    result = Site.applied().plans(**NETWORKS)
    assert (result["changed"], findings(result, ON)) == (False, [])
    assert Site.applied().warns(ON, **{**with_check(True), "vrf_lite": NETWORKS["vrf_lite"]})


@pytest.mark.parametrize("version", BEFORE_RELEASE_2)
def test_an_edit_of_an_earlier_peering_turns_it_off(tmp_path, version):
    earlier = stored("rendered", version)
    write_tree(tmp_path, earlier["files"])
    variables = earlier["variables"]
    tenants = [{**tenant, "receive": ["198.18.0.0/15"]} for tenant in variables["vrf_lite"]]
    product.render_folder(tmp_path, {**variables, "vrf_lite": tenants})
    (raw,) = raw_configs(yaml.safe_load_all((tmp_path / "vrf-lite-amber.yml").read_text()))
    assert raw.endswith(f"vrf amber\n{OFF}")


def test_the_text_is_shown_unless_more_follows():
    (raw,) = rendered(vrf_lite=[amber()])
    assert masked({"rawConfig": raw}) == {"rawConfig": raw}
    assert masked({"rawConfig": f"{raw}password hunter2\n"}) == {"rawConfig": MASK}
