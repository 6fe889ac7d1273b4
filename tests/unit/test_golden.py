"""What the collection returns, writes and renders, against the golden files. See tests/golden/README.md."""

import pytest
import rollouts
from ansible.errors import AnsibleFilterError

from golden import product, situations
from golden import variables as v
from golden.cases import REFUSALS, VARIANTS
from golden.cluster import Cluster
from golden.files import assert_golden, outline, texts_in

NETWORKS = v.APPLIED["network"]
EVERYTHING = {name: value for options in v.APPLIED.values() for name, value in options.items()}
# What can be rendered needs neither the nodes' state nor the network operator.
RENDERED = {**NETWORKS, "host_networks": [v.BACKUP, v.STORAGE, v.JUMBO], "pod_vrfs": [v.SIGNALLING]}
QUICK = {"patience": 30, "session_settle": 2}
REFUSED = "InvalidArgument: the kernel refuses it"

every_step = pytest.mark.parametrize("step", v.STEPS)
every_module = pytest.mark.parametrize("module", v.APPLIED)


def cluster_with(start, *arrangements, end=None):
    cluster = Cluster(start, end)
    for arrange in arrangements:
        arrange(cluster)
    return cluster


def plan(module, options, cluster, diff=True):
    result = product.run(module, options, cluster, check_mode=True, diff=diff)
    assert [entry for entry in cluster.log if isinstance(entry, dict)] == []
    return result


def writes(module, options, cluster):
    result = product.run(module, {**options, **QUICK}, cluster)
    return {"log": cluster.log, "result": result}


def brief(result):
    """For cases whose point is their findings."""
    states = {
        network["name"]: [network["ready"], {name: node["state"] for name, node in network["nodes"].items()}]
        for network in result["networks"]
    }
    planned = [" ".join([entry["action"], entry["name"], *entry["riders"]]) for entry in result.get("plan", [])]
    return {**result, "networks": states, "plan": planned}


def published(folder, *results, **run):
    product.publish_files(folder, *results, **run)
    files = texts_in(folder)
    return {"report.html": outline(files["report.html"]), "report.csv": files["report.csv"]}


@every_step
@every_module
def test_plan(step, module):
    variables, start = v.STEPS[step]
    cluster = Cluster(start)
    result = plan(module, variables[module], cluster)
    assert (result["failed"], result["changed"]) == (False, True), result["msg"]
    assert_golden(f"plan/{module}-{step}", {"result": result, "dry runs": cluster.dry_runs})


@every_step
@every_module
def test_writes(step, module):
    variables, start = v.STEPS[step]
    run = writes(module, variables[module], Cluster(start, step))
    assert (run["result"]["failed"], run["result"]["ready"]) == (False, True), run["result"]["msg"]
    assert_golden(f"writes/{module}-{step}", run)


@every_step
@every_module
def test_a_rerun_writes_nothing(step, module):
    run = writes(module, v.STEPS[step][0][module], Cluster(step))
    assert (run["log"], run["result"]["changed"], run["result"]["ready"]) == ([], False, True)


@pytest.mark.parametrize("story", [*rollouts.SUCCEEDING, *rollouts.FAILING])
def test_rollout(story):
    site, options = story()
    site.log.clear()
    result = site.run(**{"batch": [1], **options})
    assert (result["failed"], result["changed"]) == (story in rollouts.FAILING, True), result["msg"]
    ending = {"ready": result["ready"], "findings": [[each["code"], *each["nodes"]] for each in result["findings"]]}
    assert_golden(f"rollouts/{story.__name__.replace('_', '-')}", {"log": site.log, **ending})


@pytest.mark.parametrize("name", VARIANTS)
def test_the_plan_of_a_variant(name):
    case = VARIANTS[name]
    result = plan(case.module, case.options, cluster_with(case.start, *case.arrangements))
    assert (result["failed"], result["changed"]) == (False, True), result["msg"]
    assert_golden(f"plan/{name}", result)


def test_adoption():
    cluster = cluster_with("bare", *situations.BY_HAND)
    variables = product.run("export", {}, cluster)["variables"]
    result = plan("network", {**variables, "adopt": True}, cluster)
    assert not result["failed"], result["msg"]
    assert_golden("plan/adoption", result)


FAILURES = {
    "new-links": ("applied", {"host_networks": [v.STORAGE, v.RDMA]}, "wk-2", REFUSED),
    "edited-links": ("edited", {"host_networks": v.EDITED["network"]["host_networks"][:2]}, "wk-2", REFUSED),
    "shared-policy": ("applied", {"host_networks": [v.JUMBO]}, "wk-1", "failed runnig probe 'dns': timed out"),
    "uplink": ("edited", {"vrf_lite": v.EDITED["network"]["vrf_lite"]}, "wk-1", "Timeout: no answer"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_failure(name):
    step, options, node, message = FAILURES[name]
    cluster = Cluster(v.STEPS[step][1], step)
    cluster.failures[node] = message
    if name == "edited-links":
        cluster.half_changed.add(node)
    run = writes("network", {**options, "partial": True, "accept": ["routes-withdrawn"]}, cluster)
    assert run["result"]["previous_state"]
    assert_golden(f"failure/{name}", run)


def test_verify(tmp_path):
    result = product.run("network_info", {**EVERYTHING, "layouts": True}, Cluster("applied"))
    assert result["ready"], result["msg"]
    assert_golden("verify/healthy", result)
    assert_golden("verify/no-variables", product.run("network_info", {}, Cluster("applied")))
    assert_golden("report/healthy", published(tmp_path, result, job="verify"))


@pytest.mark.parametrize("name", situations.DRIFT)
def test_drift(name):
    cluster = cluster_with("applied", *situations.DRIFT[name])
    result = product.run("network_info", EVERYTHING, cluster)
    assert not result["ready"]
    mending = plan("network", NETWORKS, cluster, diff=False)
    assert_golden(f"verify/{name}", {"verify": brief(result), "plan": brief(mending)})


def test_the_report_of_faults(tmp_path):
    drift = situations.DRIFT
    cluster = cluster_with("applied", *drift["links"], *drift["routing"], drift["handlers"][0])
    result = product.run("network_info", {**NETWORKS, "layouts": True}, cluster)
    assert_golden("report/faults", published(tmp_path, result, job="verify"))


def test_the_report_of_a_plan_for_many_nodes(tmp_path):
    cluster = Cluster("bare")
    for number in range(3, 15):
        situations.twin("wk-1", f"wk-{number}")(cluster)
    result = plan("network", {"host_networks": [v.JUMBO, v.RDMA], "layouts": True}, cluster, diff=False)
    report = published(tmp_path, result, check_mode=True)
    assert_golden("report/plan", {**report, "result.json": texts_in(tmp_path)["result.json"]})


def test_the_report_of_a_refusal(tmp_path):
    assert_golden("report/refusal", published(tmp_path, plan("network", {"<script>": 1}, Cluster("bare"))))


@pytest.mark.parametrize("group", REFUSALS)
def test_refusals(group):
    results = {
        name: brief(plan(case.module, case.options, cluster_with(case.start, *case.arrangements), diff=False))
        for name, case in REFUSALS[group].items()
    }
    assert_golden(f"refusals/{group}", results)


EXPORTS = {
    "applied": ("applied", [], {}),
    "edited": ("edited", [], {}),
    "another-owner": ("applied", [], {"owner": "team-b"}),
    "by-hand": ("bare", situations.BY_HAND, {}),
    "odd": ("bare", situations.ODD, {}),
    "their-fabric": ("bare", situations.THEIR_FABRIC, {}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_export(name, tmp_path):
    start, arrangements, options = EXPORTS[name]
    result = product.run("export", options, cluster_with(start, *arrangements))
    product.export_folder(tmp_path, result)
    assert_golden(f"export/{name}", {"result": result, "files": texts_in(tmp_path)})


def test_manifests():
    assert_golden("render/manifests", product.manifests({**RENDERED, "nmstate_version": "2.2.60"}, v.NODES))


def test_what_is_not_rendered():
    messages = []
    for variables in (
        {"host_networks": [v.changed(v.RDMA, bonds=None)]},
        {"pod_vrfs": [v.MEDIA]},
        {"vrf_lit": []},
        [],
    ):
        with pytest.raises(AnsibleFilterError) as refusal:
            product.manifests(variables, v.NODES)
        messages.append(str(refusal.value))
    assert_golden("render/refusals", messages)


def test_a_rendered_folder_and_its_edit(tmp_path):
    """In the edit, wk-1 has left and wk-0 has joined."""
    moved = {"cp-1": {}, "wk-0": v.NODES["wk-1"], "wk-2": v.NODES["wk-2"]}
    fewer = {"host_networks": v.EDITED["network"]["host_networks"][:1], "vrf_lite": [v.AMBER], "pod_vrfs": []}
    fewer["evpn"] = {"state": "absent", "vtep": {"name": "fabric"}, "networks": []}
    for name, options in (("folder", {**RENDERED, "nodes": v.NODES}), ("folder-edited", {**fewer, "nodes": moved})):
        result = product.render_folder(tmp_path, options)
        result["msg"] = result["msg"].replace(str(tmp_path), "FOLDER")
        assert_golden(f"render/{name}", {"result": result, "files": texts_in(tmp_path)})
