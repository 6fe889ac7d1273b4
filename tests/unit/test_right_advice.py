"""Refusals whose fix depends on the situation. Each test reads the fix, and then does what it says."""

import pytest
import yaml
from scenario import PEER, amber, finding, uplink
from secondary_site import on, ovs, prod
from steering import make_sick, wanted
from tables import Site
from test_platform_rules import JUMBO, TOO_LARGE, trunk

from golden import situations as s
from golden import variables as v
from lab import kube
from lab.advertisements import GENERATED

CONFLICT = "frr-merge-conflict"
OUTGROWN = {"cidr": "10.10.0.0/24", "hostSubnet": 25}


@pytest.mark.parametrize("options", [{}, {"host_networks": trunk(9000)}], ids=["small uplink", "jumbo uplink"])
def test_a_tenant_above_the_overlay_is_given_the_clusters_mtu(options):
    site = Site()
    result = site.refuses(TOO_LARGE, vrf_lite=[amber(mtu=9000)], naming=["amber", "1400"], **options)
    assert finding(result, TOO_LARGE)["fix"].startswith("Remove mtu, or set it to 1400 or less.")
    for tenant in (amber(), amber(mtu=1400)):
        site.allows(vrf_lite=[tenant], sparing=[TOO_LARGE], **options)


def test_so_is_a_secondary_overlay_of_your_own():
    layer2 = {**v.CUDN["spec"]["network"]["layer2"], "mtu": 9000}
    spec = {**v.CUDN["spec"], "network": {"topology": "Layer2", "layer2": layer2}}
    Site().refuses(TOO_LARGE, module="cudn", name="slate", spec=spec, naming=["slate", "1400"])


def test_a_vlan_is_to_be_raised_with_its_parent():
    site = Site(JUMBO)
    fix = finding(site.refuses(TOO_LARGE, vrf_lite=[amber()]), TOO_LARGE)["fix"]
    assert fix.startswith("Raise the MTU of ens5.110 and ens5 to 8900, or give the network mtu: 1500.")
    site.allows(vrf_lite=[amber(uplink(mtu=8900))], host_networks=trunk(8900), sparing=[TOO_LARGE])
    site.allows(vrf_lite=[amber(mtu=1500)], sparing=[TOO_LARGE])


def undeclared(path):
    message = f"failed to create typed patch object (/slate; k8s.ovn.org/v1): {path}: field not declared in schema"
    return Site(s.refuse("PATCH", kube.CUDN, 500, message))


@pytest.mark.parametrize("path", [".spec.network.localnet.vlanID", ".spec.network.evpn.vlanID", ".spec.evpn"])
def test_a_mistyped_field_is_not_blamed_on_the_cluster(path):
    field = path.rpartition(".")[2]
    result = undeclared(path).refuses("write-rejected", module="cudn", **v.CUDN, naming=["slate", field])
    assert finding(result, "write-rejected")["fix"].startswith(f"Correct or remove {field}.")
    assert "pgrade" not in result["msg"]


@pytest.mark.parametrize(("field", "release"), [("localnet", "4.19"), ("evpn", "4.22")])
def test_a_field_of_a_later_release_names_that_release(field, release):
    undeclared(f".spec.network.{field}").refuses("schema-lacks-field", module="cudn", **v.CUDN, naming=[field, release])


def test_an_excluded_range_becomes_cidrs():
    entry = prod(subnets="203.0.113.0/24", exclude_subnets=["203.0.113.1", "203.0.113.96-203.0.113.159"])
    diffs = "".join(diff["after"] for diff in Site().allows(**on([ovs()], entry))["diff"])
    assert all(f"- 203.0.113.{cidr}\n" in diffs for cidr in ("1/32", "96/27", "128/27"))


def test_the_limit_on_exclusions_counts_those_cidrs():
    entry = prod(subnets="10.0.0.0/16", exclude_subnets="10.0.0.1-10.0.255.254")
    Site().refuses("invalid-value", secondary_networks=[entry], naming=["30 CIDRs", "the limit is 25"])


def with_bfd(name, profile, **timers):
    entry = v.frr_configuration(
        name, "amber", bfdProfile=profile, address=PEER["address"], toReceive={"allowed": {"mode": "all"}}
    )
    entry["spec"]["bgp"]["bfdProfiles"] = [{"name": profile, **timers}]
    return entry


def advertised_by_hand():
    """The site's own tenant, with BFD and with the copy that OVN-Kubernetes has generated."""
    site = Site(*s.BY_HAND[:3])
    spec = with_bfd("leaf", "slow", receiveInterval=1000)["spec"]
    site.add(kube.FRR_CONFIG, "leaf", s.FRR, spec=spec)
    site.add(
        kube.FRR_CONFIG, "ovnk-generated-1", s.FRR, {GENERATED: "tenants"}, {GENERATED: "tenants/leaf/wk-1"}, spec=spec
    )
    return site


def test_a_conflict_is_reported_for_the_source_and_not_again_for_its_copies():
    site = advertised_by_hand()
    result = site.refuses(CONFLICT, module="frr_configuration", **with_bfd("second", "quick"))
    assert "Set bfdProfile to the same value here and in FRRConfiguration" in finding(result, CONFLICT)["fix"]
    assert "RouteAdvertisements" not in result["msg"]
    site.allows(module="frr_configuration", **with_bfd("second", "slow", receiveInterval=1000))


def test_an_edit_of_an_advertised_peering_is_not_told_to_delete_the_advertisement():
    site = advertised_by_hand()
    result = site.refuses(CONFLICT, module="frr_configuration", **with_bfd("leaf", "quick"), adopt=True)
    fix = finding(result, CONFLICT)["fix"]
    assert "day2net_adopt: true" in fix
    assert "delete" not in fix.lower()


def with_peer_bfd(bfd):
    return [amber(uplink(peers=[{**PEER, "bfd": bfd}]))]


@pytest.mark.parametrize("timers", [{}, {"receiveInterval": 1000, "detectMultiplier": 5}])
def test_a_tenant_is_given_the_timers_that_let_it_share_a_bfd_session(timers):
    site = Site(s.foreign(kube.FRR_CONFIG, with_bfd("lb", "slow", **timers), s.FRR))
    fix = finding(site.refuses(CONFLICT, vrf_lite=with_peer_bfd({"receive_interval": 200})), CONFLICT)["fix"]
    advised = yaml.safe_load(fix.partition("bfd: ")[2].partition(", which")[0])
    assert "bfdProfile: slow" in "".join(diff["after"] for diff in site.allows(vrf_lite=with_peer_bfd(advised))["diff"])


def test_a_peering_with_bfd_is_adopted_and_no_route_is_withdrawn():
    result = advertised_by_hand().allows(
        vrf_lite=with_peer_bfd({"receive_interval": 1000}), adopt=True, sparing=[CONFLICT, "routes-withdrawn"]
    )
    assert ("delete", f"{s.FRR}/leaf") in [(entry["action"], entry["name"]) for entry in result["plan"]]


def test_an_adopted_profile_name_stays_once_the_other_object_is_gone():
    site = Site.applied()
    for key, peering in site.objects[kube.FRR_CONFIG].items():
        site.objects[kube.FRR_CONFIG][key] = yaml.safe_load(yaml.safe_dump(peering).replace("day2net-44136fa3", "slow"))
    site.leaves_alone(vrf_lite=[v.TEAL], partial=True)


def test_heal_with_no_record_is_sent_to_apply():
    site = Site()
    assert "playbook apply" in finding(site.run(mode="heal"), "revision-missing")["fix"]
    site.changes(**wanted())
    site.leaves_alone(mode="heal")


def test_the_first_revision_is_undone_by_remove():
    site = Site()
    site.changes(**wanted())
    assert "playbook remove" in finding(site.run(mode="rollback"), "revision-missing")["fix"]
    site.changes(state="absent", remove=["storage"])
    assert site.having("ens5.7") == []


def test_a_node_that_heal_skips_gets_the_fix_for_its_fault():
    site = Site(workers=["wk-1", "wk-2"])
    site.changes(**wanted())
    make_sick(site, "wk-2")
    assert "oc describe node" in finding(site.run(mode="heal"), "node-set-aside")["fix"]


def test_a_network_that_the_cluster_has_outgrown_is_not_told_to_edit_its_subnet():
    site = Site.applied(s.edit(kube.CUDN, "amber", {"spec": {"network": {"layer3": {"subnets": [OUTGROWN]}}}}))
    tenant = v.changed(v.AMBER, subnets=[{"cidr": OUTGROWN["cidr"], "host_prefix": OUTGROWN["hostSubnet"]}])
    fix = finding(site.run(vrf_lite=[tenant], check_mode=True), "too-few-host-subnets")["fix"]
    assert fix.startswith("An existing network's subnets cannot change.")
