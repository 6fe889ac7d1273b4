"""Host networks: making them, sharing a policy, removing them, and what a failure leaves."""

import pytest
from hosts import NFS, bond, destinations, network, nm_nic, storage, true_state, vlan
from playbook import CHECKOUT, run_playbook
from scenario import SHORT, WORKERS, amber, finding, findings, one_worker, two_workers, uplink

from lab import kube
from lab.nmstate_schema import BOND_MODES

GPU_NICS = ["ens1f0np0", "ens2f0np0", "ens3f0np0", "ens3f1np1"]
BACKUP = vlan(name="backup.300", id=300, ipv4={"dhcp": True})


@one_worker
def test_the_gpu_example(lab, hosts, tmp_path):
    for node in ("gpu-1", "gpu-2"):
        lab.add_node(node, labels={"node-role.kubernetes.io/gpu-worker": ""}, nics=GPU_NICS)
    arguments = ("day2net.cluster.apply", "-e", f"@{CHECKOUT / 'examples' / 'gpu-workers.yml'}")
    run = run_playbook(*arguments, workdir=tmp_path, env={"KUBECONFIG": lab.kubeconfig})

    assert (run.result["changed"], run.result["ready"]) == (True, True)
    assert sorted(lab.attempts()) == ["gpu-1", "gpu-2"]
    for node, address in (("gpu-1", "10.200.0.101/24"), ("gpu-2", "10.200.0.102/24")):
        for name in (*GPU_NICS, "bond-storage"):
            assert (hosts.link(name, node)["mtu"], lab.addresses(node, name)) == (9000, []), name
        assert hosts.aggregation("bond-storage", node) == {
            "mode": "802.3ad",
            "port": GPU_NICS[2:],
            "options": {"miimon": 100, "lacp_rate": "fast", "xmit_hash_policy": "layer3+4"},
        }
        assert [hosts.link(name, node)["mtu"] for name in ("storage.200", "storage.300")] == [9000, 1500]
        assert lab.addresses(node, "storage.200") == [address]
        assert len(lab.addresses(node, "storage.300")) == 1
        assert destinations(lab, node) == ["10.200.0.0/16"]  # and no default route from DHCP

    mark = lab.server.audit.mark()
    rerun = run_playbook(*arguments, workdir=tmp_path, env={"KUBECONFIG": lab.kubeconfig})
    assert rerun.recap()["changed"] == 0
    assert lab.server.audit.writes_since(mark) == []


@pytest.mark.lab(workers=[])
def test_every_mode_by_name_number_and_alias(lab, hosts):
    lab.add_node("wk-1", nics=[f"eth{index}" for index in range(8)])

    def bonds(modes):
        return network(bonds=[bond(name=f"bond{n}", mode=mode, ports=[f"eth{n}"]) for n, mode in enumerate(modes)])

    hosts.changes(bonds([*range(7), "lacp"]))
    assert [hosts.aggregation(f"bond{index}")["mode"] for index in range(8)] == [*BOND_MODES, "802.3ad"]
    assert (hosts.aggregation()["options"], hosts.link("bond1")["mtu"]) == ({"miimon": 100}, 1500)
    hosts.leaves_alone(bonds([*BOND_MODES, "4"]))


@two_workers
def test_match_finds_nics_whose_names_differ(lab, hosts):
    ports = {"wk-1": ["enp1s0f0", "enp1s0f1"], "wk-2": ["ens9f0", "ens9f1"]}
    for node, names in ports.items():
        for name in names:
            lab.add_nic(node, name, driver="mlx5_core")
    lab.add_nic("wk-1", "rail0", driver="ice")
    matching = network(
        bonds=[bond(ports=None, match="driver == 'mlx5_core'")], ethernets=[{"match": "driver == 'ice'", "mtu": 9000}]
    )
    hosts.refuses("interface-missing", matching, naming=["wk-2", "ice"])

    lab.add_nic("wk-2", "rail7", driver="ice")
    hosts.converges(matching)
    assert {node: hosts.aggregation(node=node)["port"] for node in ports} == ports
    assert (hosts.link("rail0")["mtu"], hosts.link("rail7", "wk-2")["mtu"]) == (9000, 9000)


@one_worker
def test_a_match_outlasts_the_change_that_it_causes(hosts):
    hosts.converges(network(bonds=[bond(ports=None, match="starts_with(name, 'ens') && !controller")]))
    assert hosts.aggregation()["port"] == ["ens5", "ens6", "ens7", "ens8"]


@one_worker
def test_extra_state_reaches_the_node(lab, hosts):
    mapping = {"localnet": "datacenter", "bridge": "br-ex"}
    extra = {"interfaces": [{"name": "bond1", "lldp": {"enabled": True}}], "ovn": {"bridge-mappings": [mapping]}}
    hosts.converges(storage(extra_state=extra))
    assert (hosts.link("bond1")["lldp"], hosts.aggregation()["port"]) == ({"enabled": True}, ["ens5", "ens6"])
    assert mapping in true_state(lab)["ovn"]["bridge-mappings"]

    hosts.converges(storage())
    assert true_state(lab)["ovn"]["bridge-mappings"] == [{"localnet": "physnet", "bridge": "br-ex"}]
    assert hosts.link("bond1")["lldp"] == {"enabled": False}


@one_worker
def test_a_tenant_on_a_bond_of_the_same_run(lab, hosts):
    trunk, tenant = network(bonds=[bond()]), amber(uplink(interface="bond1"))
    assert hosts.succeeds(trunk, vrf_lite=[tenant], check_mode=True)["changed"]
    assert hosts.writes == []

    hosts.converges(trunk, vrf_lite=[tenant])
    hosts.assert_routed(["wk-1"], "bond1.110")
    assert lab.attempts(failed=True) == {}

    hosts.refuses("interface-in-use", {**trunk, "state": "absent"}, naming=["wk-1", "bond1", "bond1.110"])
    hosts.converges({**trunk, "state": "absent"}, vrf_lite=[{**tenant, "state": "absent"}])
    assert hosts.having("bond1") == []
    hosts.assert_nothing_left()


@one_worker
def test_own_policies_sort_in_dependency_order(lab, hosts):
    archive = network("archive", vlans=[vlan(name=None, id=77)])
    hosts.refuses("interface-missing", archive, naming=["wk-1", "bond1"])
    hosts.converges(archive, network("trunk", bonds=[bond()]))

    lab.replace_node("wk-1")
    assert hosts.having("bond1.77") == ["wk-1"]
    assert lab.attempts(failed=True) == {}


@one_worker
def test_a_long_default_name_is_shortened_for_good(lab, hosts):
    vlans = [vlan(name=None, parent="bond-storage", id=tag) for tag in (200, 201)]
    hosts.converges(network(bonds=[bond(name="bond-storage")], vlans=vlans))
    names = {link["vlan"]["id"]: name for name, link in lab.interfaces("wk-1").items() if "vlan" in link}
    assert sorted(names) == [200, 201]

    hosts.converges(network(bonds=[bond(name="bond-storage")], vlans=vlans[1:]))
    assert [name for name, link in lab.interfaces("wk-1").items() if "vlan" in link] == [names[201]]


@one_worker
def test_removal_takes_off_what_was_made_and_releases_the_nics(lab, hosts):
    hosts.changes(storage())
    hosts.converges({"name": "storage", "state": "absent"})
    assert hosts.having("bond1") == hosts.having("storage.200") == destinations(lab) == []
    assert [hosts.link(name).get("controller") for name in ("ens5", "ens6")] == [None, None]
    hosts.assert_nothing_left()


@one_worker
def test_drift_is_repaired(lab, hosts):
    hosts.changes(storage())
    lab.edit("wk-1", {"interfaces": [{"name": "bond1", "link-aggregation": {"port": ["ens5"]}}]})
    hosts.converges(storage())
    assert hosts.aggregation()["port"] == ["ens5", "ens6"]


@one_worker
def test_a_vlan_without_a_lease(lab, hosts):
    lab.withhold_dhcp("wk-1")
    hosts.fails("no-dhcp-lease", network(bonds=[bond()], vlans=[BACKUP]), naming=["wk-1", "backup.300"], patience=SHORT)


@two_workers
def test_a_shared_policy_follows_the_selector(lab, hosts):
    shared = network(node_selector={"pool": "gpu"}, shared=True, bonds=[bond()], vlans=[BACKUP])
    for node in ("wk-1", "wk-2"):
        lab.label_node(node, {"pool": "gpu"})
    hosts.converges(shared)
    (stored,) = lab.client.items(kube.NNCP)
    assert (stored["spec"]["nodeSelector"], stored["spec"]["maxUnavailable"]) == ({"pool": "gpu"}, 1)

    lab.add_node("wk-3", labels={"pool": "gpu"})
    assert hosts.having("backup.300") == WORKERS

    lab.label_node("wk-1", {"pool": None})
    hosts.converges(shared)
    assert hosts.having("bond1") == hosts.having("backup.300") == ["wk-2", "wk-3"]
    assert hosts.names(kube.NNCP) == [stored["metadata"]["name"]]


@two_workers
def test_switching_shared_tears_nothing_down(lab, hosts):
    plain = network(bonds=[bond()], vlans=[BACKUP])
    hosts.changes(plain)
    # A mark that would not survive the interface being removed and made again.
    lab.edit("wk-1", {"interfaces": [{"name": "backup.300", "accept-all-mac-addresses": True}]})
    before = true_state(lab)
    for shared, policies in ((True, 1), (False, 2)):
        hosts.converges({**plain, "shared": shared})
        assert len(hosts.names(kube.NNCP)) == policies
        assert true_state(lab) == before


@two_workers
def test_a_node_that_leaves_the_selector_is_cleaned(lab, hosts):
    hosts.changes(storage())
    lab.label_node("wk-1", {"node-role.kubernetes.io/worker": None})
    hosts.converges(storage())
    assert hosts.having("bond1") == ["wk-2"]
    assert lab.addresses("wk-2", "storage.200") == ["10.200.0.102/24"]


def test_a_clean_failure_stops_the_rollout(lab, hosts):
    before = {node: true_state(lab, node) for node in WORKERS}
    lab.fail("wk-2", "the port is held by firmware")
    result = hosts.fails("policy-failed", storage(), naming=["wk-2", "held by firmware"], batch=[1], retries=0)

    assert finding(result, "node-left-as-before")["nodes"] == ["wk-2"]
    assert findings(result, "node-left-changed") == []
    assert [node for node in WORKERS if true_state(lab, node) != before[node]] == ["wk-1"]
    assert sorted(lab.attempts()) == sorted(result["previous_state"]) == ["wk-1", "wk-2"]


@two_workers
def test_a_failure_that_leaves_part_of_the_change(lab, hosts, nncp):
    lab.fail("wk-1", "the checkpoint expired", policy="jumbo", leaves={"interfaces": [nm_nic("ens7", mtu=9000)]})
    before = true_state(lab)
    jumbo = network("jumbo", ethernets=[{"name": name, "mtu": 9000} for name in ("ens7", "ens8")])
    result = hosts.fails("policy-failed", jumbo, naming=["wk-1"], batch=[1], retries=0)

    left = finding(result, "node-left-changed")
    assert left["nodes"] == ["wk-1"]
    assert "ens7" in left["message"]
    assert "ens8" not in left["message"]
    assert findings(result, "node-left-as-before") == []

    nncp.changes({"name": "restore", "spec": result["previous_state"]["wk-1"]}, accept=["policy-conflict"])
    assert true_state(lab) == before
    assert "wk-2" not in lab.attempts()


@two_workers
def test_previous_state_undoes_an_edit_on_a_node_that_took_it(lab, hosts, nncp):
    hosts.changes(storage())
    before = true_state(lab)
    lab.fail("wk-2", "the port is held by firmware")
    bonds = [bond(mode="active-backup", ports=["ens5", "ens7"], mtu=9000)]
    edited = storage(bonds=bonds, vlans=[vlan(ipv4=NFS, mtu=9000), BACKUP], routes=[])
    result = hosts.fails("policy-failed", edited, batch=[1], retries=0)
    assert hosts.having("backup.300") == ["wk-1"]

    nncp.changes({"name": "restore", "spec": result["previous_state"]["wk-1"]}, accept=["policy-conflict"])
    assert true_state(lab) == before
