"""Filters, communities, passwords, unnumbered peers and router IDs, as far as no operator is needed."""

import base64
import json

import pytest
from ansible.errors import AnsibleError, AnsibleFilterError
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.plugin_utils._variables import read_variables
from scenario import PEER, PEER6, POOL6, amber, finding, findings, second_leaf, uplink
from tables import Site
from tenants import LEAF, UPLINK, evpn

from golden import situations as s
from golden.product import manifests
from lab import frr_merge, kube

PASSWORD = "correct-h0rse"
ENCODED = base64.b64encode(PASSWORD.encode()).decode()
UNNUMBERED = {"unnumbered": True, "asn": "external"}
NODES = {name: {"node-role.kubernetes.io/worker": ""} for name in ("wk-1", "wk-2")}
V6 = {"subnets": ["2001:db8:10::/48"]}


def peered(**keys):
    return amber(uplink(peers=[{**PEER, **keys}]))


def unnumbered(**changes):
    return amber(uplink(ipv4=None, vlan=None, peers=[UNNUMBERED]), **changes)


def rendered(tenant, kind="FRRConfiguration"):
    return [each for each in manifests({"vrf_lite": [tenant]}, {**NODES, "cp-1": {}}) if each["kind"] == kind]


def merged(tenant, node="wk-1"):
    """The router that the lab's frr-k8s makes of a node's configurations."""
    labels = {kube.HOSTNAME: node, **NODES[node]}
    own = [each for each in rendered(tenant) if kube.selects(each["spec"].get("nodeSelector"), labels)]
    return frr_merge.merge(own, lambda name: "")["amber"]


@pytest.mark.parametrize(
    ("rule", "accepted"),
    [
        ("10.0.0.0/8", [8]),
        ({"prefix": "10.0.0.0/8", "ge": 16, "le": "24"}, [16, 24]),
        ({"prefix": "10.0.0.0/8", "ge": 24}, [24, 32]),
        ({"prefix": "10.0.0.0/8", "le": 16}, [8, 16]),
        ({"prefix": "0.0.0.0/0", "ge": 0}, [8, 16, 24, 32]),
        ({"prefix": "0.0.0.0/0", "le": 0}, []),
        ("all", [8, 16, 24, 32]),
    ],
)
def test_a_range_accepts_these_lengths(rule, accepted):
    neighbor = merged(amber(receive=[rule])).neighbors["192.0.2.1"]
    assert [length for length in (8, 16, 24, 32) if neighbor.accepts(f"10.0.0.0/{length}")] == accepted


def test_the_lab_checks_lengths_as_frr_k8s_and_frr_do():
    def routers(**bounds):
        allowed = {"prefixes": [{"prefix": "10.0.0.0/8", **bounds}]}
        router = {"asn": 1, "neighbors": [{**PEER, "toReceive": {"allowed": allowed}}]}
        return frr_merge.merge([{"spec": {"bgp": {"routers": [router]}}}], str)

    for bounds in ({"ge": 4}, {"le": 4}, {"ge": 24, "le": 16}):
        with pytest.raises(frr_merge.MergeError, match="invalid selector lengths"):
            routers(**bounds)
    assert "le 64" in frr_merge.reload_error(routers(le=64))
    assert frr_merge.reload_error(routers(le=32)) == ""


@pytest.mark.parametrize(
    ("tenant", "code", "naming"),
    [
        (amber(receive=[{"prefix": "10.0.0.0/8", "le": 64}]), "invalid-value", ["receive[0].le", "8 to 32"]),
        (amber(receive=[{"prefix": "10.0.0.0/8", "ge": 4}]), "invalid-value", ["receive[0].ge"]),
        (amber(receive=[{"prefix": "10.0.0.0/8", "ge": 24, "le": 16}]), "invalid-value", ["24 to 32"]),
        (amber(receive=[{"prefix": "all", "le": 24}]), "invalid-value", ["all cannot"]),
        (amber(receive=[{"le": 24}]), "invalid-value", ["receive[0].prefix"]),
        (amber(communities=["65536:1"]), "invalid-value", ["communities[0]"]),
        (amber(communities=["large:1:2"]), "invalid-value", ["communities[0]"]),
        (amber(communities=[3870730]), "value-needs-quotes", ["communities[0]"]),  # 64512:10 to YAML
        (amber(router_id="0.0.0.0"), "invalid-value", ["router_id"]),
        (peered(asn="any"), "invalid-value", ["external"]),
        (peered(asn=0), "invalid-value", ["out of range"]),
        (peered(address=None), "invalid-value", ["peers[0].address is missing"]),
        (peered(unnumbered=True), "invalid-value", ["address cannot be combined with unnumbered"]),
        (peered(address=None, unnumbered=True, multihop=True), "invalid-value", ["multihop"]),
        (peered(password=PASSWORD, password_secret="leaf"), "invalid-value", ["password_secret"]),
        (peered(password="********"), "value-is-a-mask", ["password"]),
        (amber(uplink(peers=[UNNUMBERED, UNNUMBERED])), "duplicate-name", ["ens5.110"]),
        (amber(uplink(peers=[UNNUMBERED], mtu=1000)), "mtu-out-of-range", ["unnumbered"]),
        (amber(uplink(ipv4=None, peers=[{"address": "fe80::1", "asn": 1}])), "unnumbered-peer", ["unnumbered: true"]),
        (
            amber(
                uplink(peers=[{**PEER, "password": "one-pw"}]), uplink(vlan=9, peers=[{**PEER, "password": "other-pw"}])
            ),
            "duplicate-name",
            ["two passwords"],
        ),
    ],
)
def test_bad_policy_is_refused(tenant, code, naming):
    Site().refuses(code, vrf_lite=[tenant], naming=naming)


@pytest.mark.parametrize("password", [271828, "271828 x", "271828\nrouter bgp 1", "271828" * 14, "271828é", ["271828"]])
def test_a_bad_password_is_refused_unquoted(password):
    result = Site().run(vrf_lite=[peered(password=password)])
    assert result["failed"]
    assert "peers[0].password" in result["msg"]
    assert "271828" not in json.dumps(result)


SIGNED = {"password": "271828,314159", **PEER}


@pytest.mark.parametrize(
    "tenant",
    [
        pytest.param(amber(uplink(peers=str([SIGNED]))), id="a-template-gave-text"),
        pytest.param(amber(uplink(peers=json.dumps([SIGNED], indent=1))), id="json"),
        pytest.param(amber(uplink(peers=["password=271828 asn=1"])), id="key=value"),
        pytest.param(amber(uplinks=str([{"peers": [SIGNED]}])), id="a-level-up"),
        pytest.param(peered(**{"password:271828": None}), id="no-space-after-the-colon"),
        pytest.param(peered(**{"password 271828": None}), id="no-colon"),
        pytest.param(peered(address="192.0.2.1 password: 271828"), id="run-into-its-neighbour"),
    ],
)
def test_a_password_that_a_slip_has_made_part_of_other_text_is_not_quoted(tenant):
    result = Site().run(vrf_lite=[tenant])
    assert result["failed"]
    assert "vrf_lite[0].uplinks[0]" in result["msg"]
    assert [part for part in ("271828", "314159") if part in json.dumps(result)] == []


def test_communities_are_on_each_prefix_of_a_sessions_family():
    both = uplink(ipv6=POOL6, peers=[PEER, PEER6])
    given = ["64512:100", " No-Export", "1:2:3", "64512:0100"]
    tenant = amber(both, topology="Layer2", subnets=["10.10.0.0/16", "2001:db8:10::/64"], communities=given)
    neighbors = merged(tenant).neighbors
    for peer, prefix in (("192.0.2.1", "10.10.0.0/16"), ("2001:db8:110::1", "2001:db8:10::/64")):
        assert neighbors[peer].communities == {(each, prefix) for each in ("64512:100", "65535:65281", "large:1:2:3")}


def test_an_ipv6_only_tenant_has_a_router_id_for_each_node():
    tenant = amber(uplink(ipv4=None, ipv6=POOL6, peers=[PEER6]), **V6)
    assert len({merged(tenant, node).id for node in NODES} - {""}) == 2
    assert {merged({**tenant, "router_id": "192.0.2.9"}, node).id for node in NODES} == {"192.0.2.9"}
    assert merged(amber(uplink(ipv6=POOL6, peers=[PEER6]), **V6)).id == ""


def test_an_unnumbered_uplink_has_a_link_local_address_alone():
    link = rendered(unnumbered(), "NodeNetworkConfigurationPolicy")[0]["spec"]["desiredState"]["interfaces"][0]
    assert (link["ipv4"]["enabled"], link["ipv6"]["enabled"], link["ipv6"]["address"]) == (False, True, [])
    neighbor = merged(unnumbered()).neighbors["ens5"]
    assert (neighbor.unnumbered, neighbor.settings["asns"]) == (True, "external")


def test_what_a_release_cannot_do_is_refused_by_name():
    old = Site(s.without(kube.VTEP))
    old.refuses("unnumbered-not-supported", vrf_lite=[unnumbered()], naming=["amber"])
    old.allows(vrf_lite=[unnumbered()], accept=["unnumbered-not-supported"])
    Site().refuses("unnumbered-ipv4-only", vrf_lite=[unnumbered(**V6)], naming=["2001:db8:10::/48"])
    Site().allows(vrf_lite=[amber(uplink(ipv6=POOL6, peers=[UNNUMBERED, PEER6]), **V6)])
    Site().refuses("invalid-value", evpn=evpn(uplinks=[{**UPLINK, "peers": [UNNUMBERED]}]), naming=["unnumbered"])


@pytest.mark.parametrize("field", ["dynamicASN", "enableGracefulRestart", "interface"])
def test_a_field_that_frr_k8s_lacks_is_named(field):
    site = Site()
    message = f"failed to create typed patch object: .spec.bgp.routers[0].neighbors[0].{field}: field not declared"
    site.refusals["PATCH", kube.FRR_CONFIG] = (500, message)
    site.refuses("schema-lacks-field", vrf_lite=[unnumbered()], naming=[field])


@pytest.mark.parametrize("tenant", [peered(password=PASSWORD), amber(communities=["1:1"])])
def test_what_cannot_be_rendered(tenant):
    with pytest.raises(AnsibleFilterError, match="cannot-be-rendered") as raised:
        rendered(tenant)
    assert PASSWORD not in str(raised.value)


def planned_secrets(result):
    return [entry["name"] for entry in result["plan"] if entry["kind"] == "Secret"]


@pytest.mark.parametrize(
    "variables",
    [
        {"vrf_lite": [peered(password=PASSWORD)]},
        {"evpn": evpn(uplinks=[{**UPLINK, "peers": [{**LEAF, "password": PASSWORD}]}])},
    ],
)
def test_a_plan_has_the_secret_and_not_the_password(variables):
    result = Site().allows(**variables, layouts=True, sparing=["secret-missing", "secret-not-checked"])
    assert len(planned_secrets(result)) == 1
    assert [each for each in (PASSWORD, ENCODED) if each in json.dumps(result)] == []


@pytest.mark.parametrize(("second", "secrets"), [(PASSWORD, 1), ("another-one", 2)])
def test_racks_share_a_secret_only_with_one_password(second, secrets):
    site = Site(workers=())
    racks = []
    for rack, password in (("a", PASSWORD), ("b", second)):
        site.add_node(f"wk-{rack}", labels={"rack": rack})
        racks.append(uplink(node_selector={"rack": rack}, ipv4=None, peers=[{**UNNUMBERED, "password": password}]))
    assert len(planned_secrets(site.allows(vrf_lite=[amber(*racks)]))) == secrets


def test_a_dry_runs_error_does_not_quote_the_password():
    site = Site()
    site.refusals["PATCH", kube.SECRET] = (400, f"denied: password {ENCODED} ({PASSWORD}) is too weak")
    result = site.refuses("write-rejected", vrf_lite=[peered(password=PASSWORD)], naming=["too weak"])
    assert [each for each in (PASSWORD, ENCODED) if each in json.dumps(result)] == []


def test_only_a_password_needs_the_right_to_secrets():
    site = Site()
    site.refusals["GET", kube.SECRET, "openshift-frr-k8s"] = (
        403,
        'secrets is forbidden: User "u" cannot list resource "secrets"',
    )
    site.refuses("missing-permission", vrf_lite=[peered(password=PASSWORD)], naming=["day2net-bgp-passwords"])
    site.allows(vrf_lite=[amber(uplink(), second_leaf())], sparing=["password-not-checked"])
    assert site.plans(vrf_lite=[amber()], state="absent")["findings"] == []
    looked = site.run("network_info", vrf_lite=[peered(password=PASSWORD)])
    assert finding(looked, "password-not-checked")["severity"] == "warning"
    assert not any("Secret" in each["message"] for each in findings(looked, "object-differs"))


@pytest.mark.parametrize(
    "message",
    [
        f"[{{'password': '{PASSWORD}', 'asn': '{{{{ leaf }}}}'}}]: 'leaf' is undefined",
        f"template error while templating string: 'leaf' is undefined. String: {PASSWORD}{{{{",
    ],
)
def test_a_template_that_fails_does_not_quote_its_neighbours(message):
    def template(value):
        raise AnsibleError(message)

    with pytest.raises(RunError, match="'leaf' is undefined") as raised:
        read_variables({"day2net_vrf_lite": []}, template, ["vrf_lite"])
    assert PASSWORD not in str(raised.value)
