"""The plan as text for a ticket."""

import re

import pytest
from hosts import bond, network
from scenario import PEER, amber, uplink
from steering import ZONE, storage, wanted, zoned_site
from tables import Site

from golden import variables as v
from lab import kube


def test_an_edit_in_full():
    site = zoned_site()
    site.changes(**wanted())
    summary = site.plans(**wanted(1400), batch=["100%"], batch_by=ZONE, skip="wk-4", on_failure="revert")["summary"]
    assert summary.splitlines() == [
        "3 writes for 1 network, which change the interfaces of 3 nodes.",
        "Changes:",
        "  host_networks storage, on wk-1, wk-2, wk-3",
        "    vlans ens5.7: mtu 1500 -> 1400",
        "Batches:",
        "  Host networks 1: wk-1, wk-2",
        "  Host networks 2: wk-3",
        "Interfaces:",
        "  ens5.7 will stay up on wk-1, wk-2, wk-3, though its dependents may be affected by the change of mtu",
        "Workloads:",
        "  No workload was found on the interfaces that change.",
        "Skipped or deferred:",
        "  wk-4",
        "Rollback:",
        (
            "  If the run fails, every changed node is reverted. "
            "The playbook rollback with day2net_revision=1 restores the last successful revision."
        ),
    ]


def test_a_rerun_has_nothing_to_review():
    site = zoned_site()
    site.changes(**wanted())
    assert site.succeeds(**wanted(), check_mode=True)["summary"] == "Nothing changes."


def test_alike_nodes_are_one_group_however_many():
    def lines(count):
        site = Site(workers=[f"wk-{number}" for number in range(count)])
        return site.plans(**wanted(), batch=[1])["summary"].splitlines()

    many = lines(80)
    assert len(many) == len(lines(8))
    assert "  Host networks 6 to 80: up to 1 node each" in many


def test_a_long_plan_is_cut_and_keeps_every_section():
    networks = [storage(name=f"net-{tag}", tag=tag) for tag in range(10, 60)]
    lines = Site().plans(host_networks=networks)["summary"].splitlines()
    assert len(lines) == 40
    titles = [line for line in lines[1:] if not line.startswith(" ")]
    assert titles == ["Changes:", "Batches:", "Interfaces:", "Workloads:", "Rollback:"]
    assert lines[lines.index("Batches:") - 1].endswith("more lines; see the plan")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"host_networks": [network(bonds=[bond(mode="active-backup")])]}, "Interrupted: VM shop/db, pod shop/web"),
        ({"host_networks": [network(state="absent")], "accept": ["cuts-workloads"]}, "Cut off: VM shop/db, pod"),
    ],
)
def test_workloads_that_feel_it_are_named(options, said):
    site = Site()
    site.changes(host_networks=[network(bonds=[bond()])])
    site.add_namespace("shop", primary=False)
    site.add_attachment("shop/fast", master="bond1")
    site.add_pod("shop", "web", networks="fast")
    site.add_pod("shop", "aside")
    site.add_vm("shop", "db", "fast")
    summary = site.plans(**options)["summary"]
    assert said in summary
    assert "aside" not in summary


def test_a_password_is_not_shown():
    summary = Site().plans(vrf_lite=[amber(uplink(peers=[{**PEER, "password": "hunter2-hunter2"}]))])["summary"]
    assert "adds a peer's password" in summary
    assert "hunter2" not in summary
    assert "aHVudGVy" not in summary


@pytest.mark.parametrize(
    ("variables", "texts"),
    [
        (
            {"vrf_lite": [amber(uplink(peers=[{**PEER, "hold_time": 9, "bfd": {"receive_interval": 200}}]))]},
            [
                "adds the network: namespaces amber-apps, topology Layer3, subnets 10.10.0.0/16, host_prefix 24\n",
                "hold_time 9s, keepalive_time 3s, receive all, bfd.enabled true, bfd.receive_interval 200",
            ],
        ),
        (
            {"evpn": v.changed(v.EVPN, networks=[v.JADE])},
            ["fabric_ranges 10.30.0.128-10.30.0.254", "l2_vni 10300", "l3_route_target 59905:50300", "ipv4 /32"],
        ),
        ({"pod_vrfs": [v.MEDIA]}, ["vrf blue, cni.master ens5, cni.type ipvlan"]),
        ({"host_networks": [network(dns={"servers": ["10.250.0.2"]})]}, ["adds dns: servers 10.250.0.2"]),
    ],
)
def test_the_words_are_those_of_the_variables(variables, texts):
    summary = Site().plans(**variables)["summary"]
    assert [text for text in texts if text not in summary] == [], summary
    assert not re.search(r"matchExpressions|layer\d\.|allowed\.|plugins\.|\.\.\.", summary), summary


def test_a_long_line_is_wrapped_between_settings_and_loses_none():
    cni = {"type": "ipvlan", "master": "ens5", **{f"option_number_{number}": number for number in range(20)}}
    summary = Site().plans(pod_vrfs=[v.changed(v.MEDIA, cni=cni)])["summary"]
    assert all(f"cni.option_number_{number} {number}" in summary for number in range(20))
    assert max(map(len, summary.splitlines())) < 170


def test_an_edit_of_a_long_list_names_the_item():
    names = [f"team-{number}" for number in range(30)]
    selector = {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "In", "values": names}]}
    site = Site()
    site.add(kube.CUDN, "slate", spec={**v.CUDN["spec"], "namespaceSelector": selector})
    longer = {"matchExpressions": [{**selector["matchExpressions"][0], "values": [*names, "newcomer"]}]}
    result = site.plans(module="cudn", name="slate", spec={**v.CUDN["spec"], "namespaceSelector": longer}, adopt=True)
    assert "-> newcomer and 30 more" in result["summary"]
