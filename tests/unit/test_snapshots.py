"""The module snapshot, and runs that read its folder or a must-gather."""

import json
import os
import random
import re

import pytest
import yaml
from gathers import GATHERED, IMAGE, folder_of, gather, write
from hosts import nm_nic, policy
from scenario import amber, finding, findings, uplink
from snapshots import all_text, offline, take
from steering import wanted
from tables import Site

from golden import product
from golden import variables as v
from lab import kube

SITE = v.APPLIED["network"]
INCOMPLETE, UNREADABLE, UNSEEN = "snapshot-incomplete", "snapshot-file-unreadable", "not-in-snapshot"
_UNUSED = re.compile("pods|daemonsets|configmaps|servicecidrs")  # by verify on OpenShift


def codes(result):
    return {each["code"] for each in result["findings"]}


def writes(result):
    return [(each["action"], each["kind"], each["name"], each["nodes"]) for each in result["plan"]]


def other_errors(result):
    """Those that do not merely say that the snapshot lacks something."""
    return [each for each in result["findings"] if each["severity"] == "error" and each["code"] != UNSEEN]


@pytest.mark.parametrize(
    "variables", [SITE, v.EDITED["network"], {**SITE, "state": "absent"}], ids=["same", "edit", "removal"]
)
def test_plan_verify_and_export_are_as_on_the_cluster(tmp_path, variables):
    site = Site.applied()
    take(site, tmp_path)
    for module, options in (("network", variables), ("network_info", variables), ("network_info", {}), ("export", {})):
        live = product.run(module, options, site, True, diff=True)
        seen = offline(tmp_path, module, True, **options)
        seen["findings"] = [each for each in seen["findings"] if each["code"] != "secret-not-checked"]
        assert {**seen, "summary": ""} == {**live, "summary": ""}


def test_a_second_snapshot_changes_nothing_and_a_later_one_replaces_it(tmp_path):
    site = Site()
    site.changes(**wanted())
    assert take(site, tmp_path, check_mode=True)["changed"]
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "README").write_text("ours")
    assert take(site, tmp_path)["changed"]
    site.edit(kube.NODE, "wk-1", {"metadata": {"resourceVersion": "99"}})
    assert not take(site, tmp_path)["changed"]
    site.changes(**wanted(), state="absent")
    assert take(site, tmp_path)["changed"]
    assert offline(tmp_path, "network", True, **wanted())["changed"]
    assert (tmp_path / "README").read_text() == "ours"


def test_files_of_someone_else_are_not_replaced(tmp_path):
    (tmp_path / "nodes.core.jsonl").write_text("theirs")
    Site().fails("file-not-written", module="snapshot", output_dir=str(tmp_path))
    assert all_text(tmp_path) == "theirs"


def test_no_secret_is_written(tmp_path):
    site = Site()
    port = nm_nic("ens8", **{"802.1x": {"private-key-password": "hunter2"}})
    stored = site.add(kube.NNCP, "dot1x", spec=policy("dot1x", port)["spec"], annotations={"copy": json.dumps(port)})
    site.failures["wk-1"] = "Bug: cannot use hunter2"
    site.report(stored, "wk-1", "Failing")
    neighbor = {"address": "192.0.2.1", "asn": 1, "password": "hunter3"}
    spec = {"bgp": {"routers": [{"asn": 1, "neighbors": [neighbor]}]}, "raw": {"rawConfig": "password hunter4"}}
    site.add(kube.FRR_CONFIG, "leaf", "openshift-frr-k8s", spec=spec)
    running = "password hunter5\nrouter bgp 1\n neighbor 192.0.2.1 password hunter6\n  network 10.1.0.0/24\n"
    site.add(
        kube.FRR_STATE, "wk-1", status={"runningConfig": running, "lastReloadResult": "neighbor x password hunter7"}
    )
    site.add_pod("apps", "web", annotations={"note": "hunter8"})
    site.edit(kube.POD, "web", {"spec": {"containers": [{"env": [{"name": "KEY", "value": "hunter9"}]}]}})
    site.add_attachment("apps/fast", password="hunter10")
    site.add(kube.SECRET, "key", "apps", data={"password": "hunter11"})
    take(site, tmp_path)
    assert "hunter" not in all_text(tmp_path)
    assert "network 10.1.0.0/24" in all_text(tmp_path)


def test_a_pod_in_the_snapshot_refuses_the_plan(tmp_path):
    site = Site()
    site.changes(**wanted())
    site.add_namespace("apps", primary=False)
    site.add_attachment("apps/fast", master="ens5.7")
    site.add_pod("apps", "web", networks="fast")
    take(site, tmp_path / "whole")
    assert "apps/web" in offline(tmp_path / "whole", "network", True, **wanted(), state="absent")["msg"]

    site.refusals["GET", kube.POD] = (403, 'pods is forbidden: User "a" cannot list resource "pods"')
    assert "pods" in finding(take(site, tmp_path / "less"), INCOMPLETE)["message"]
    assert (
        "Pod" in finding(offline(tmp_path / "less", "network", True, **wanted(), state="absent"), INCOMPLETE)["message"]
    )


def test_a_kind_that_was_not_served_is_absent(tmp_path):
    site = Site()
    gather(site, tmp_path / "gather")
    served = [{"metadata": {"name": "nmstate.io"}, "versions": [{"resources": [{"resource": kube.NNCP.plural}]}]}]
    write(
        tmp_path / "gather" / IMAGE / "aggregated-discovery-apis.yaml",
        {"kind": "APIGroupDiscoveryList", "items": served},
    )
    del site.objects[kube.CUDN]
    take(site, tmp_path / "ours")
    for folder in ("ours", "gather"):
        assert "no ClusterUserDefinedNetwork" in offline(tmp_path / folder, "network", True, vrf_lite=[amber()])["msg"]


@pytest.mark.parametrize(
    ("module", "options"),
    [
        ("network", wanted()),
        ("network", {"mode": "heal"}),
        ("network_info", {"probe": True}),
        ("nncp", policy("a", nm_nic("ens5"))),
    ],
)
def test_what_needs_a_cluster_is_refused(tmp_path, module, options):
    take(Site(), tmp_path)
    assert codes(offline(tmp_path, module, "mode" in options, **options)) == {"snapshot-unusable"}


def test_a_folder_that_is_no_snapshot(tmp_path):
    assert "is not a folder" in offline(tmp_path / "missing")["msg"]
    assert "has no Node" in offline(tmp_path)["msg"]
    take(Site(), tmp_path)
    (tmp_path / "day2net-snapshot.json").write_text('{"version": 2, "files": {}}')
    assert "not of version 1" in offline(tmp_path)["msg"]


# A must-gather


@pytest.mark.parametrize("variables", [{}, SITE])
def test_a_sound_must_gather_has_no_finding_about_what_it_lacks(tmp_path, variables):
    site = Site.applied()
    live, seen = site.run("network_info", **variables), offline(gather(site, tmp_path), **variables)
    assert [each for each in seen["findings"] if each["code"] not in (INCOMPLETE, UNSEEN)] == live["findings"]
    assert all(kind in finding(seen, INCOMPLETE)["message"] for kind in ("BGPSessionState", "VTEP", "Namespace"))
    assert not seen["ready"]
    assert ["VTEP" in each["message"] for each in findings(seen, UNSEEN)] == ([True] if variables else [])
    ready = {each["kind"]: each["ready"] for each in seen["networks"]}
    assert (ready["host-network"], ready["vrf-lite"]) == (True, False)


def test_what_a_must_gather_shows_in_full_is_ready(tmp_path):
    folder = gather(Site.applied(), tmp_path)
    assert offline(folder, host_networks=SITE["host_networks"], pod_vrfs=SITE["pod_vrfs"])["ready"]


NEW = {
    "localnet": {"secondary_networks": [{"name": "prod", "namespaces": ["vms"], "localnet": "physnet", "vlan": 7}]},
    "pod VRF": {"pod_vrfs": [{"name": "red", "namespace": "apps", "vrf": "red", "cni": {"type": "dummy"}}]},
    "tenant": {"vrf_lite": [amber()]},
    "host network": wanted(),
}


@pytest.mark.parametrize("name", NEW)
def test_a_bare_clusters_must_gather_plans_a_first_network_as_the_cluster_does(tmp_path, name):
    site, options = Site(), {**NEW[name], "accept": ["localnet-not-mapped", "localnet-on-primary-path"]}
    folder = gather(site, tmp_path)
    planned, verified = offline(folder, "network", True, **options), offline(folder, **options)
    assert writes(planned) == writes(site.plans(**options)) != []
    assert (planned["ready"], verified["ready"]) == (False, False)
    assert ("object-differs" if name == "host network" else UNSEEN) in codes(verified)


def test_with_no_variables_a_kind_that_is_lacking_is_not_ready(tmp_path):
    result = offline(gather(Site(), tmp_path))
    assert (result["ready"], other_errors(result)) == (False, [])


def test_nodes_alone_show_nothing(tmp_path):
    folder = gather(Site.applied(), tmp_path, [kube.NODE])
    for result in (offline(folder), offline(folder, **wanted()), offline(folder, "network", True, **wanted())):
        assert not result["ready"]
        assert "[not-in-snapshot] The snapshot has no NodeNetworkState for" in result["msg"]
    assert finding(offline(folder, "export"), UNSEEN)["severity"] == "warning"


def test_a_must_gather_plans_only_what_it_never_has_and_exports_the_same(tmp_path):
    site = Site.applied()
    folder = gather(site, tmp_path)
    plan = offline(folder, "network", True, **SITE)["plan"]
    assert [(each["action"], each["kind"]) for each in plan] == [("create", "VTEP")]
    assert offline(folder, "export")["variables"]["vrf_lite"] == site.run("export")["variables"]["vrf_lite"]


@pytest.mark.parametrize("lacking", [kind for kind in GATHERED if kind != kube.NODE], ids=lambda kind: kind.kind)
@pytest.mark.parametrize("variables", [{}, SITE], ids=["whole", "variables"])
def test_no_error_and_no_edit_follows_from_a_kind_that_is_lacking(tmp_path, lacking, variables):
    folder = gather(Site.applied(), tmp_path, [kind for kind in GATHERED if kind != lacking])
    result = offline(folder, "network" if variables else "network_info", True, **variables)
    assert (other_errors(result), result["ready"]) == ([], False)
    assert {each["action"] for each in result.get("plan", [])} <= {"create"}


def test_a_failed_policy_a_late_vrf_and_a_missing_mapping(tmp_path):
    site = Site.applied()
    (failing,) = [each for each in site.objects[kube.NNCP].values() if "-20-" in kube.name_of(each)][:1]
    node = failing["spec"]["nodeSelector"].get(kube.HOSTNAME, "wk-1")
    site.failures[node] = "VerificationError: the port is down"
    site.report(failing, node, "Failing")
    site.edit_link("wk-2", "amber", None)
    site.edit_link("wk-2", "bond1.110", None)
    (late,) = [each for (_, name), each in site.objects[kube.NNCP].items() if "-amber-wk-2-" in name]
    site.failures["wk-2"] = "InvalidArgument: desired controller amber not found"
    site.report(late, "wk-2", "Failing")
    localnet = {"topology": "Localnet", "localnet": {"role": "Secondary", "physicalNetworkName": "datacenter"}}
    created = {"conditions": [{"type": "NetworkCreated", "status": "True"}]}
    site.add(kube.CUDN, "prod-100", spec={"namespaceSelector": {}, "network": localnet}, status=created)
    result = offline(gather(site, tmp_path))
    errors = [(each["code"], each["nodes"]) for each in result["findings"] if each["severity"] == "error"]
    assert errors == [
        ("policy-failed", [node]),
        ("vrf-not-yet-on-node", ["wk-2"]),
        ("policy-failed", ["wk-2"]),  # the late VRF's doing
        ("localnet-not-mapped", ["wk-1", "wk-2"]),
    ]
    assert codes(result) - {code for code, _ in errors} <= {INCOMPLETE, "setting-not-verified", "history-not-read"}
    assert "the port is down" in findings(result, "policy-failed")[0]["message"]


def cut_at(text, place):
    return text[: text.index(place)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2].rstrip(),
        lambda text: cut_at(text, "  handlerNmstateVersion"),
        lambda text: "",
        lambda text: "\x00\x01\x02\n",
        lambda text: "<html>Sign in</html>\n",
        lambda text: "kind: Pod\nmetadata: {name: wk-2}\n",
        lambda text: "metadata: {name: wk-2, labels: [1]}\n",
        lambda text: "!!python/object/apply:os.getcwd []\n",
        lambda text: "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)),
        lambda text: "items:\n- metadata: {name: wk-2}\n",
    ],
)
def test_a_damaged_file_is_named_and_the_rest_is_read(tmp_path, damage):
    site = Site.applied()
    site.edit_link("wk-1", "amber", None)
    folder = gather(site, tmp_path)
    path = folder_of(tmp_path, kube.NNS) / "wk-2.yaml"
    path.write_text(damage(path.read_text()))
    result = offline(folder, **SITE)
    assert "nodenetworkstates/wk-2.yaml" in finding(result, UNREADABLE)["message"]
    assert {node for each in result["findings"] for node in each["nodes"] if each["severity"] == "error"} == {"wk-1"}


def test_any_file_may_be_cut_anywhere(tmp_path):
    site, rng = Site.applied(), random.Random(1)
    take(site, tmp_path / "ours")
    gather(site, tmp_path / "gather")
    for folder, pattern in ((tmp_path / "ours", "*.jsonl"), (tmp_path / "gather", "*.yaml")):
        for path in rng.sample([path for path in sorted(folder.rglob(pattern)) if not _UNUSED.match(path.name)], 8):
            whole = path.read_text()
            path.write_text(whole[: rng.randrange(len(whole))].rstrip("\n}"))
            result = offline(folder, **SITE)
            assert path.name in finding(result, UNREADABLE)["message"]
            assert other_errors(result) == [], path
            path.write_text(whole)


def test_a_file_of_ours_that_has_lost_whole_lines(tmp_path):
    take(Site.applied(), tmp_path)
    path = tmp_path / "bgpsessionstates.frrk8s.metallb.io.jsonl"
    path.write_text(path.read_text().splitlines(keepends=True)[0])
    result = offline(tmp_path, **SITE)
    assert ("it has 1 of" in finding(result, UNREADABLE)["message"], findings(result, "bgp-session-down")) == (True, [])


def test_no_link_is_followed_out_of_the_folder(tmp_path):
    site = Site.applied()
    folder = gather(site, tmp_path / "gather")
    for kind, name in ((kube.NNS, "wk-2.yaml"), (kube.NNCP, "")):
        inside = folder_of(tmp_path / "gather", kind) / name
        outside = inside.rename(tmp_path / inside.name)
        inside.symlink_to(outside)
    os.mkfifo(folder_of(tmp_path / "gather", kube.CUDN) / "pipe.yaml")
    result = offline(folder)
    reasons = sorted(each["message"].rpartition(": ")[2] for each in findings(result, UNREADABLE))
    assert reasons == ["it is a symlink that points out of the folder"] * 2 + ["it is not a regular file"]
    assert "no NodeNetworkState for wk-2" in findings(result, INCOMPLETE)[-1]["message"]


def test_an_object_in_a_list_and_in_a_file_counts_once(tmp_path):
    site = Site.applied()
    folder = gather(site, tmp_path)
    before = offline(folder, **SITE)
    listed = {"apiVersion": "v1", "kind": "List", "items": list(site.objects[kube.NODE].values())}
    path = folder_of(tmp_path, kube.NODE).with_suffix(".yaml")
    path.write_bytes(b"\xef\xbb\xbf" + yaml.dump(listed, line_break="\r\n").encode())
    assert offline(folder, **SITE) == before


def test_a_password_is_taken_to_be_there_once_a_peering_names_it(tmp_path):
    peer = {"address": "192.0.2.1", "asn": 64513, "password": "hunter2"}
    site, options = Site(), {"vrf_lite": [amber(uplink(peers=[peer]))]}
    take(site, tmp_path)
    assert offline(tmp_path, "network", True, **options)["plan"] == site.plans(**options)["plan"]
