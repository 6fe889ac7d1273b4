"""Living beside the SR-IOV operator."""

import json

import pytest
from hosts import WORKER, bond, network, nm_bond, nm_nic, policy
from scenario import findings
from tables import Site

from golden import situations as s
from golden.cluster import SRIOV_POLICY, SRIOV_STATE
from lab import kube

FIGHT, SHORT, UNREAD, CUTS = "fights-sriov-operator", "sriov-policy-needs-more", "sriov-not-checked", "cuts-workloads"
NAMESPACE = "openshift-sriov-network-operator"
CARD = {"name": "ens5", "pciAddress": "0000:3b:00.0", "vendor": "15b3", "deviceID": "101d"}
EXTERNAL = {"externallyManaged": True}


def operator(nic=None, **keys):
    spec = {"resourceName": "rdma", "nodeSelector": WORKER, "numVfs": 4, "mtu": 9000, **keys}
    return s.add(SRIOV_POLICY, "rails", NAMESPACE, spec={**spec, "nicSelector": nic or {"pfNames": ["ens5#0-3"]}})


def node_state(*assigned):
    return s.add(SRIOV_STATE, "wk-1", NAMESPACE, spec={"interfaces": list(assigned)}, status={"interfaces": [CARD]})


def with_functions(site):
    site.edit_node("wk-1", nm_nic("ens5", mtu=9000, ethernet={"sr-iov": {"total-vfs": 4}}))


def nic(**keys):
    return {"host_networks": [network("gpu", ethernets=[{"name": "ens5", **keys}])]}


def nncp(*interfaces):
    return {"module": "nncp", "nncps": [policy("gpu", *interfaces)]}


@pytest.mark.parametrize(
    ("given", "naming"),
    [
        (nic(vfs=8), "externallyManaged"),
        (nic(vfs=4), "externallyManaged"),
        (nic(mtu=1500), "9000"),
        ({"host_networks": [network(bonds=[bond()])]}, "1500"),
        (nncp(nm_bond("bond1", "ens5", mtu=4000)), "4000"),
        (nncp(nm_nic("ens5", state="down")), "bring it up"),
        ({"host_networks": [network(vlans=[{"parent": "ens5v1", "id": 7}])]}, "ens5v1"),
    ],
)
def test_what_it_would_fight_is_refused(given, naming):
    site = Site(operator(), with_functions)
    site.refuses(FIGHT, **given, naming=["rails", naming], nodes=["wk-1"])
    site.warns(FIGHT, **given, accept=[FIGHT])


@pytest.mark.parametrize(
    ("arrangements", "is_claimed"),
    [
        ([operator({"vendor": "15b3"}), node_state()], True),
        ([operator({"rootDevices": [CARD["pciAddress"]]}), node_state()], True),
        ([operator({"vendor": "15b3", "pfNames": ["ens5"]})], True),
        ([node_state({"pciAddress": CARD["pciAddress"], "numVfs": 4, "vfGroups": [{"policyName": "rails"}]})], True),
        ([operator({"vendor": "8086", "pfNames": ["ens5"]}), node_state()], False),
        ([operator({"pfNames": ["ens6"]})], False),
        ([operator(nodeSelector={"gpu": "true"})], False),
        ([s.add(SRIOV_POLICY, "default", NAMESPACE, spec={"numVfs": 0, "nicSelector": {}}), node_state()], False),
        ([s.without(SRIOV_POLICY, SRIOV_STATE)], False),
    ],
)
def test_which_nics_are_the_operators(arrangements, is_claimed):
    result = Site(*arrangements).run(check_mode=True, **nic(vfs=8))
    assert [found["code"] for found in result["findings"]] == ([FIGHT] if is_claimed else [])


@pytest.mark.parametrize(
    ("keys", "given"),
    [({}, nic(mtu=9100)), ({}, nic(lldp=True)), ({"mtu": 0}, nic(mtu=1500)), (EXTERNAL, nic(vfs=8, mtu=9100))],
)
def test_what_it_leaves_to_us_is_allowed(keys, given):
    Site(operator(**keys), with_functions).allows(**given, sparing=[FIGHT, SHORT, UNREAD])


@pytest.mark.parametrize(("keys", "naming"), [({"vfs": 2}, "4 virtual functions"), ({"mtu": 1500}, "MTU 9000")])
def test_an_external_policy_keeps_what_it_needs(keys, naming):
    Site(operator(**EXTERNAL), with_functions).refuses(SHORT, **nic(**keys), naming=["rails", naming])


def test_the_functions_of_an_external_policy_are_not_removed_under_it():
    site = Site()
    site.changes(**nic(vfs=4))
    site.given(operator(**EXTERNAL, mtu=0)).refuses(SHORT, host_networks=[{"name": "gpu"}], state="absent")


def test_a_fight_that_is_there_already_stops_no_rerun_and_no_other_edit():
    site = Site()
    site.changes(**nic(vfs=4, mtu=9000))
    site.given(operator())
    listed, serve = [], site._list
    site._list = lambda kind, *more: listed.append(kind) or serve(kind, *more)
    assert site.leaves_alone(**nic(vfs=4, mtu=9000))["findings"] == []
    assert listed
    assert {SRIOV_POLICY, SRIOV_STATE}.isdisjoint(listed)
    site.warns(FIGHT, **nic(vfs=4, mtu=9000, lldp=True))


def test_a_role_without_the_new_right_is_refused_and_still_goes_by_the_policies():
    site = Site(operator(), s.forbid("GET", SRIOV_STATE))
    site.refuses(UNREAD, **nic(mtu=9000), naming=["sriovnetworknodestates"])
    site.refuses(FIGHT, **nic(vfs=8))


def test_a_role_with_neither_right_hears_of_it_only_where_there_are_functions():
    site = Site(s.forbid("GET", SRIOV_POLICY), s.forbid("GET", SRIOV_STATE))
    site.allows(**nic(mtu=9000), sparing=[UNREAD])
    site.refuses(UNREAD, **nic(vfs=8))
    assert findings(site.changes(**nic(vfs=8), accept=[UNREAD]), UNREAD)
    site.leaves_alone(**nic(vfs=8))


def test_a_cluster_without_the_operator_needs_neither_right():
    site = Site(s.forbid("GET", SRIOV_POLICY), s.forbid("GET", SRIOV_STATE), s.without(SRIOV_POLICY, SRIOV_STATE))
    site.allows(**nic(vfs=8), sparing=[UNREAD])


def with_trainer(site):
    annotations = {"k8s.v1.cni.cncf.io/resourceName": "openshift.io/rdma"}
    site.add(kube.NAD, "rail", "ai", annotations=annotations, spec={"config": json.dumps({"type": "sriov"})})
    site.add_pod("ai", "trainer", networks="rail")


RING = nncp(nm_nic("ens5", ethtool={"ring": {"rx": 512}}))


@pytest.mark.parametrize(
    ("keys", "given", "codes"),
    [
        (EXTERNAL, nic(vfs=8), [CUTS]),
        (EXTERNAL, RING, [CUTS]),
        (EXTERNAL, nic(mtu=9100), ["change-has-riders"]),
        (EXTERNAL, nic(vfs=4, lldp=True), []),
        ({}, RING, ["change-has-riders"]),
        ({**EXTERNAL, "resourceName": "other"}, nic(vfs=8), []),
    ],
)
def test_pods_that_hold_functions(keys, given, codes):
    result = Site(operator(**keys), with_functions, with_trainer).run(check_mode=True, **given)
    assert [found["code"] for found in result["findings"] if "ai/trainer" in found["message"]] == codes
