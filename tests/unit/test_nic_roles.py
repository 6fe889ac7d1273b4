"""day2net_nics: one file for several models of server."""

import json

import pytest
from ansible.errors import AnsibleFilterError
from ansible_collections.day2net.cluster.plugins.filter.manifests import manifests
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._commands.bonding.nic_roles import with_own_nics
from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import MODULES
from ansible_collections.day2net.cluster.plugins.module_utils._nmstate.links.vlan import vlan_name
from ansible_collections.day2net.cluster.plugins.module_utils._objects.nodes import Node
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from hosts import NFS, bond, network, nm_bond
from scenario import WORKER, finding, findings
from tables import Site

from lab import kube

R760 = {"model": "r760"}
R760_NICS = ("eno1", "eno2", "eno3")
NODES = {"wk-1": WORKER, "wk-2": {**WORKER, **R760}, "wk-3": WORKER}
PEER = {"address": "192.0.2.1", "asn": 64513}
ADDRESSES = {"subnet": "192.0.2.0/24", "pool": "192.0.2.11-192.0.2.50"}


def roles(r760=None):
    return [
        {"nics": {"data-a": "ens5", "data-b": "ens6"}},
        {"node_selector": R760, "nics": {"data-a": "eno1", "data-b": "eno2", **(r760 or {})}},
    ]


def tagged(name="storage", parent="data-a", tag=200, **keys):
    return network(name, vlans=[{"parent": parent, "id": tag}], **keys)


def tenant(**uplink):
    uplinks = [{"node_selector": WORKER, "interface": "data-a", "vlan": 110, "peers": [PEER], **uplink}]
    return {"name": "amber", "namespaces": ["apps"], "subnets": ["10.10.0.0/16"], "asn": 64512, "uplinks": uplinks}


def pod_vrf(**keys):
    cni = {"type": "macvlan", "master": "data-a"}
    return {"name": "fast", "namespace": "apps", "vrf": "data-a", "cni": cni, **keys}


def links(rendered, node):
    policies = [item for item in rendered if item["kind"] == kube.NNCP.kind]
    own = [policy for policy in policies if policy["spec"]["nodeSelector"].get(kube.HOSTNAME) == node]
    return {link["name"]: link for policy in own for link in policy["spec"]["desiredState"]["interfaces"]}


@pytest.fixture
def site():
    site = Site()
    site.add_node("wk-2", labels=R760, nics=R760_NICS)
    site.add_node("wk-3")
    return site


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_each_model_gets_its_own_nics_and_the_next_address(site, layout):
    uplink = bond(mode="active-backup", ports=["data-a", "data-b"], options={"primary": "data-b"})
    storage = network(bonds=[uplink], vlans=[{"parent": "bond1", "id": 200, "ipv4": NFS}])
    site.converges(nics=roles(), host_networks=[storage], layout=layout)
    for node, ports in {"wk-1": ["ens5", "ens6"], "wk-2": ["eno1", "eno2"]}.items():
        section = site.link("bond1", node)["link-aggregation"]
        assert (section["port"], section["options"]["primary"]) == (ports, ports[1])
    assert [site.addresses("bond1.200", node) for node in NODES] == [[f"10.200.0.10{n}/24"] for n in (1, 2, 3)]


def test_a_vlan_is_named_after_the_nic_and_can_be_named_by_the_role(site):
    route = {"to": "10.201.0.0/16", "via": "10.200.0.1", "interface": "data-a.200"}
    above = network("above", bridges=[{"name": "br-vm", "type": "linux", "ports": ["data-b.300"]}])
    storage = network(vlans=[{"parent": "data-a", "id": 200, "ipv4": NFS}], routes=[route])
    site.converges(nics=roles(), host_networks=[above, storage, tagged("below", "data-b", 300)])
    assert site.addresses("eno1.200", "wk-2") == ["10.200.0.102/24"]
    assert site.having("ens5.200") == ["wk-1", "wk-3"]
    assert site.link("eno2.300", "wk-2")["controller"] == "br-vm"


def test_a_long_nic_and_extra_state():
    extra = {"interfaces": [{"name": "data-a.1200", "description": "data-a"}]}
    variables = {
        "nics": roles(r760={"data-a": "enp129s0f1np1"}),
        "host_networks": [tagged(tag=1200, extra_state=extra)],
    }
    (link,) = links(manifests(variables, NODES), "wk-2").values()
    assert (link["name"], link["description"]) == (vlan_name("enp129s0f1np1", 1200), "data-a")


def test_uplinks_and_their_routes_use_each_nodes_nic():
    route = {"to": "198.51.100.0/24", "via": "192.0.2.1"}
    underlay = {"node_selector": WORKER, "interface": "data-b", "ipv4": ADDRESSES, "peers": [PEER]}
    vtep = {"name": "main", "ipv4": {"subnet": "100.64.0.0/24", "pool": "100.64.0.1-100.64.0.50"}}
    evpn = {"asn": 64512, "vtep": vtep, "uplinks": [underlay]}
    rendered = manifests({"nics": roles(), "vrf_lite": [tenant(ipv4=ADDRESSES, routes=[route])], "evpn": evpn}, NODES)
    assert sorted(links(rendered, "wk-1")) == ["ens5.110", "ens6", "vtep-main"]
    assert sorted(links(rendered, "wk-2")) == ["eno1.110", "eno2", "vtep-main"]
    assert links(rendered, "wk-2")["eno1.110"]["ipv4"]["address"][0]["ip"] == "192.0.2.12"
    raw = [item["spec"] for item in rendered if "ip route" in json.dumps(item)]
    assert ["eno1.110" in json.dumps(spec) for spec in raw] == ["wk-2" in json.dumps(spec) for spec in raw]
    assert len(raw) == 3
    assert "data-" not in json.dumps(rendered)


def test_a_node_without_the_role_is_one_finding_and_can_be_skipped(site):
    options = {"nics": roles()[1:], "host_networks": [tagged()]}
    result = site.refuses("nic-role-missing", naming=["host_networks[0]", "data-a"], nodes=["wk-1", "wk-3"], **options)
    assert [found["code"] for found in result["findings"]] == ["nic-role-missing"]
    site.succeeds(skip=["wk-1", "wk-3"], **options)
    assert site.having("eno1.200") == ["wk-2"]


def test_a_missing_nic_is_named_with_its_role(site):
    options = {"nics": roles(r760={"data-a": "eno9"}), "host_networks": [tagged()]}
    site.refuses("interface-missing", naming=["data-a is eno9"], nodes=["wk-2"], **options)


def test_a_role_may_not_hide_an_interface(site):
    site.edit_node("wk-1", nm_bond("data-a", "ens8"))
    site.refuses(
        "nic-role-ambiguous", naming=["data-a", "ens5"], nodes=["wk-1"], nics=roles(), host_networks=[tagged()]
    )
    namesake = network(node_selector=R760, vlans=[{"name": "data-b", "parent": "data-b", "id": 200}])
    site.refuses("nic-role-ambiguous", nodes=["wk-2"], nics=roles(), host_networks=[namesake])


def test_a_role_may_be_one_models_own_name(site):
    nics = [{"nics": {"ens5": "ens5"}}, {"node_selector": R760, "nics": {"ens5": "eno1"}}]
    site.converges(nics=nics, host_networks=[tagged(parent="ens5")])
    assert site.having("eno1.200") == ["wk-2"]


def test_two_roles_may_share_a_nic_unless_it_is_used_twice(site):
    nics = roles(r760={"data-b": "eno1"})
    site.allows(nics=nics, host_networks=[tagged(), tagged("backup", "data-b", 300)])
    twice = network(bonds=[bond(ports=["data-a", "data-b"])])
    naming = ["data-a is eno1, data-b is eno1"]
    site.refuses("duplicate-name", naming=naming, nodes=["wk-2"], nics=nics, host_networks=[twice])


@pytest.mark.parametrize(
    "variables",
    [
        {"host_networks": [tagged(shared=True)]},
        {"vrf_lite": [tenant(shared=True, ipv4={"dhcp": True})]},
        {"vrf_lite": [tenant(peers=[{"unnumbered": True, "asn": 64513}])]},
        {"pod_vrfs": [pod_vrf()]},
        {"secondary_networks": [{"name": "nfs", "namespaces": ["apps"], "macvlan": "data-a.300", "mtu": 1500}]},
    ],
    ids=["shared policy", "shared uplink", "unnumbered peer", "pod VRF", "macvlan"],
)
def test_one_object_for_many_nodes_needs_them_to_agree(variables):
    with pytest.raises(AnsibleFilterError, match=r"nic-role-differs.*data-a is eno1 on some, and ens5 on wk-1"):
        manifests({"nics": roles(), **variables}, NODES)
    assert "ens5" in json.dumps(manifests({"nics": roles()[:1], **variables}, NODES))


def test_an_unnumbered_peer_on_a_named_vlan_serves_every_model():
    amber = tenant(name="to-leaf", peers=[{"unnumbered": True, "asn": 64513}])
    rendered = manifests({"nics": roles(), "vrf_lite": [amber]}, NODES)
    assert links(rendered, "wk-2")["to-leaf"]["vlan"]["base-iface"] == "eno1"


def test_an_attachment_is_for_the_nodes_that_have_the_role(site):
    site.converges(nics=roles()[1:], pod_vrfs=[pod_vrf()])
    master, vrf = json.loads(site.objects[kube.NAD]["apps", "fast"]["spec"]["config"])["plugins"]
    assert (master["master"], vrf["vrfname"]) == ("eno1", "data-a")


def test_new_nodes_of_another_model_change_no_attachment_and_stop_no_rerun():
    site, options = Site(), {"nics": roles(), "pod_vrfs": [pod_vrf()]}
    site.changes(**options)
    for name in ("wk-2", "wk-3"):
        site.add_node(name, labels=R760, nics=R760_NICS)
    assert finding(site.leaves_alone(**options), "nic-role-differs")["nodes"] == ["wk-2", "wk-3"]
    assert finding(site.run("network_info", **options), "nic-role-differs")["severity"] == "error"
    site.refuses("nic-role-differs", nics=roles(), pod_vrfs=[pod_vrf(table=7)])


def test_a_shared_policy_for_nodes_to_come_goes_by_its_selector():
    variables = {"nics": roles(), "host_networks": [tagged(shared=True, node_selector=R760)]}
    rendered = manifests({**variables, "accept": ["selector-matches-nothing"]}, {"wk-1": WORKER})
    assert rendered[0]["spec"]["desiredState"]["interfaces"][0]["name"] == "eno1.200"


def test_heal_gives_a_new_node_its_models_nics_from_the_record(site):
    site.changes(nics=roles(), host_networks=[tagged()])
    site.add_node("wk-4", labels=R760, nics=R760_NICS)
    site.succeeds(mode="heal", limit=["wk-4"])
    assert site.having("eno1.200") == ["wk-2", "wk-4"]
    assert not findings(site.succeeds(module="network_info"), "nic-role-missing")


def test_an_edit_of_a_role_is_an_edit_of_its_networks_and_can_be_rolled_back(site):
    networks = [tagged(), tagged("backup", "data-b", 300)]
    site.changes(nics=roles(), host_networks=networks)
    site.changes(nics=roles(r760={"data-a": "eno3"}), host_networks=networks)
    assert (site.having("eno3.200"), site.having("eno1.200")) == (["wk-2"], [])
    history = json.dumps(site.run("history_info", revision=2))
    assert "storage: day2net_nics[1].nics.data-a eno1 -> eno3" in history
    assert "backup: day2net_nics" not in history
    site.changes(mode="rollback")
    assert (site.having("eno3.200"), site.having("eno1.200")) == ([], ["wk-2"])


def test_a_run_that_names_one_network_leaves_the_others_roles_as_they_were(site):
    backup = tagged("backup", tag=300)
    site.changes(nics=roles(), host_networks=[tagged(), backup])
    site.changes(nics=roles(r760={"data-a": "eno3"}), host_networks=[backup], partial=True)
    site.add_node("wk-4", labels=R760, nics=R760_NICS)
    site.changes(mode="heal")
    assert site.having("eno1.200") == site.having("eno3.300") == ["wk-2", "wk-4"]


@pytest.mark.parametrize("nics", [{"data.a": "ens5"}, {"data-a": None}, {"data-a": "ens 5"}])
def test_a_bad_role_is_refused(nics):
    Site().refuses("invalid-value", naming=["nics[0].nics", *nics], nics=[{"nics": nics}], host_networks=[tagged()])


class OneNode:
    name = "wk-2"

    def __init__(self, labels):
        self.node = Node(self.name, labels)

    def member(self):
        return self


def test_the_primary_bond_takes_roles():
    given = {
        "nics": roles()[1:],
        "primary_bond": {"mode": 1, "ports": ["data-a", "ens9"], "options": {"primary": "data-a"}},
    }
    params = read_options(given, MODULES["primary_bond"])
    own = with_own_nics(params, OneNode(R760))
    assert (own["ports"], own["options"]) == (["eno1", "ens9"], {"primary": "eno1"})
    with pytest.raises(RunError, match="a NIC for data-a"):
        with_own_nics(params, OneNode({}))
    assert with_own_nics({**params, "skip": ["wk-2"]}, OneNode({}))["ports"] == ["data-a", "ens9"]
