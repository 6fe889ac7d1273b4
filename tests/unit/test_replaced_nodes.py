"""A replaced node gets its networks, in whatever order its handler takes the policies. Up to v0.84 it tries once."""

import itertools

import pytest
from hosts import NFS, bond, network, nm_bond, nm_vlan, policy, vlan
from scenario import findings
from tables import Site

from golden import variables as v
from lab import kube
from lab.nmstate_schema import NmstateError

STACK = {
    "trunk": {"bonds": [bond()]},
    "storage": {"vlans": [vlan(ipv4=NFS), vlan(name="vms.300", id=300)]},
    "vms": {"bridges": [{"name": "br-vms", "type": "linux", "ports": ["vms.300"]}]},
}


def replace(site, name, order):
    site.remove_node(name)
    site.add_node(name)
    labels = kube.labels_of(site.objects[kube.NODE]["", name])
    policies = [item for _, item in sorted(site.objects[kube.NNCP].items())]
    own = [item for item in policies if kube.selects({"matchLabels": item["spec"]["nodeSelector"]}, labels)]
    for item in (own[position] for position in order if position < len(own)):
        try:
            site.edit_node(name, **item["spec"]["desiredState"])
        except NmstateError as error:
            site.failures[name] = error.printed
        site.report(item, name, "Failing" if site.failures else "Available")
        site.failures.clear()


@pytest.mark.parametrize("order", itertools.permutations(range(3)), ids=str)
@pytest.mark.parametrize(("layout", "shared"), [("per_network", ()), ("per_node", ("trunk",)), ("per_node", ("vms",))])
def test_heal_gives_it_what_its_handler_took_too_early(order, layout, shared):
    site = Site(workers=["wk-1", "wk-2"])
    networks = [network(name, shared=name in shared, **keys) for name, keys in STACK.items()]
    site.changes(host_networks=networks, layout=layout)
    addresses = site.addresses("storage.200", "wk-2")
    replace(site, "wk-2", order)
    has_all = "br-vms" in site.machines["wk-2"].interfaces()
    assert site.run(module="network_info")["ready"] == has_all

    result = site.succeeds(mode="heal")
    assert (result["ready"], result["changed"]) == (True, not has_all)
    assert site.having("br-vms") == ["wk-1", "wk-2"]
    assert site.addresses("storage.200", "wk-2") == addresses


@pytest.mark.parametrize(("lower", "upper"), [("a", "b"), ("b", "a")])
def test_a_policy_of_ones_own_that_needs_another_is_warned_of_whatever_their_names(lower, upper):
    nncps = [policy(lower, nm_bond("bond2", "ens5")), policy(upper, nm_vlan("bond2", 77))]
    warning = Site().warns("depends-on-later-policy", module="nncp", nncps=nncps, naming=[f"{upper} needs bond2"])
    assert "name" not in warning["fix"]


def test_a_deleted_nodes_static_routes_are_kept_like_its_policy_and_are_no_work_for_a_later_run():
    site = Site.applied()
    del site.objects[kube.NODE]["", "wk-2"]
    result = site.run(mode="heal", vrf_lite=[v.AMBER])
    assert (result["ready"], findings(result, "left-for-later")) == (True, []), result["msg"]
    assert [name for _, name in site.objects[kube.FRR_CONFIG] if name.startswith("day2net-amber-routes-wk-2")]
