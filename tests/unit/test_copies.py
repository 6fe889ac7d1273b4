"""OVN-Kubernetes' copies of a peering: what proves a tenant's routes, and what stands in their way."""

import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._objects.frr import running_prefixes
from scenario import amber, finding, findings
from tables import Site

from golden import situations as s
from golden.cluster import merged
from lab import kube
from lab.advertisements import GENERATED

CODE = "routes-not-advertised"


def copies(site, tenant, node):
    found = {}
    for key, config in site.objects[kube.FRR_CONFIG].items():
        origin = config["metadata"].get("annotations", {}).get(GENERATED, "")
        if origin.startswith(f"day2net-{tenant}/") and origin.endswith(f"/{node}"):
            found[key] = config
    assert found
    return found


def without_copies(tenant, node="wk-1"):
    return lambda site: [site.objects[kube.FRR_CONFIG].pop(key) for key in copies(site, tenant, node)]


def in_copies(tenant, old, new, node="wk-1"):
    def arrange(site):
        for key, config in copies(site, tenant, node).items():
            site.objects[kube.FRR_CONFIG][key] = json.loads(json.dumps(config).replace(old, new))

    return arrange


def in_running_config(old, new):
    def arrange(site):
        status = site.objects[kube.FRR_STATE]["", "wk-1"]["status"]
        status["runningConfig"] = status["runningConfig"].replace(old, new)

    return arrange


def obsolete_copy(peer_asn):
    def arrange(site):
        (config,) = copies(site, "amber", "wk-1").values()
        metadata = {"name": "ovnk-generated-old", "annotations": {GENERATED: "day2net-amber/old-source/wk-1"}}
        text = json.dumps(merged(config, {"metadata": metadata})).replace("64513", str(peer_asn))
        site.objects[kube.FRR_CONFIG][s.FRR, "ovnk-generated-old"] = json.loads(text)

    return arrange


def verify(*arrangements):
    return Site.applied(*arrangements).run("network_info")


@pytest.mark.parametrize(
    ("tenant", "fault", "detail"),
    [
        ("amber", without_copies("amber"), "no FRRConfiguration from day2net-amber-peers"),
        ("amber", in_copies("amber", "192.0.2.1", "192.0.2.2"), "out of date"),
        ("amber", in_copies("amber", "64513", "64999"), "out of date"),
        ("amber", in_copies("amber", '"mode": "all"', '"mode": "filtered"'), "out of date"),
        (
            "amber",
            in_copies("amber", "10.10.0.128/25", "10.10.9.0/25"),
            "no generated FRRConfiguration advertises 10.10.0.128/25",
        ),
        ("amber", in_running_config("network 10.10.0.128/25", "!"), "FRR has not loaded 10.10.0.128/25"),
        ("amber", in_running_config("vrf amber", "vrf other"), "FRR has not loaded 10.10.0.128/25"),
        ("amber", s.edit(kube.FRR_STATE, "wk-1", None), "FRR has not loaded"),
        ("amber", obsolete_copy(64513), "old-source still exists"),
        ("teal", in_copies("teal", '"::/0"', '"2001:db8::/32"'), "out of date"),
        ("teal", in_running_config("network 2001:db8:20::/64", "!"), "FRR has not loaded 2001:db8:20::/64"),
        ("jade", without_copies("jade"), "no FRRConfiguration from"),
        (
            "jade",
            in_copies("jade", "10.30.0.0/24", "10.39.0.0/24"),
            "no generated FRRConfiguration advertises 10.30.0.0/24",
        ),
        ("jade", in_running_config("network 198.51.100.11/32", "!"), "FRR has not loaded 198.51.100.11/32"),
    ],
)
def test_verify_names_the_node_whose_routes_are_not_advertised(tenant, fault, detail):
    result = verify(fault)
    (found,) = [each for each in findings(result, CODE) if tenant in each.get("networks", each["message"].split())]
    assert detail in found["message"]
    assert found["nodes"] == ["wk-1"]
    assert not result["ready"]


@pytest.mark.parametrize(
    "arrangements",
    [
        pytest.param([], id="as-applied"),
        pytest.param([without_copies("amber", "cp-1")], id="a-node-with-no-uplink"),
        pytest.param([in_copies("teal", '"15s"', '"0m15s"')], id="a-duration-respelt"),
    ],
)
def test_advertised(arrangements):
    assert verify(*arrangements)["ready"]


def test_a_copy_is_not_taken_for_that_of_the_node_before():
    assert finding(verify(in_copies("amber", "64513", "64999", node="wk-2")), CODE)["nodes"] == ["wk-2"]


def test_without_node_states_the_routes_are_called_not_verified():
    result = verify(s.forbid("GET", kube.FRR_STATE))
    assert result["ready"]
    assert {found["severity"] for found in findings(result, "routes-not-verified")} == {"warning"}


def test_only_a_copy_that_contradicts_the_nodes_source_is_to_be_deleted():
    assert (
        "ovnk-generated-old is yet to be removed" in finding(verify(obsolete_copy(64999)), "object-differs")["message"]
    )
    assert not findings(verify(obsolete_copy(64513)), "object-differs")


def test_prefixes_of_a_running_configuration():
    config = (
        "vrf red\n vni 5\nexit-vrf\n!\nrouter bgp 1\n no bgp network import-check\n !\n address-family ipv4 unicast\n"
        "  network 10.0.0.1/32\n exit-address-family\nexit\n!\nrouter bgp 1 vrf red\n address-family ipv6 unicast\n"
        "  network 2001:DB8:0::/64 route-map x\nexit\n!\nrouter ospf\n network 10.9.0.0/16 area 0\nexit\n"
    )
    assert running_prefixes(config) == {"": ("10.0.0.1/32",), "red": ("2001:db8::/64",)}


def theirs(selector, **spec):
    networks = [{"networkSelectionType": "DefaultNetwork"}]
    return s.add(kube.RA, "default", spec={"networkSelectors": networks, "frrConfigurationSelector": selector, **spec})


@pytest.mark.parametrize(
    ("advertisement", "harm"),
    [
        (theirs({}), "reject"),
        (theirs({}, targetVRF="auto"), "reject"),
        (theirs({"matchExpressions": [{"key": "skip", "operator": "DoesNotExist"}]}), "reject"),
        (theirs({}, targetVRF="amber"), "advertise its networks"),
    ],
)
def test_an_advertisement_that_selects_everything_is_named(advertisement, harm):
    site = Site(advertisement)
    site.refuses("peering-selected-by-other", vrf_lite=[amber()], naming=["RouteAdvertisements default", harm])
    site.allows(vrf_lite=[amber()], accept=["peering-selected-by-other"])


@pytest.mark.parametrize(
    "advertisement",
    [
        theirs({"matchLabels": {"use": "default"}}),
        theirs({"matchLabels": {"day2net.cluster/network": "amber"}}, targetVRF="amber"),
    ],
)
def test_an_advertisement_that_chooses_its_sources_is_no_obstacle(advertisement):
    Site(advertisement).allows(vrf_lite=[amber()], sparing=["peering-selected-by-other"])
