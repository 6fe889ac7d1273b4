"""What is done with the earlier release. capture.py runs this, with that release's collection and test helpers."""

import json
import sys
import tempfile
from pathlib import Path
from unittest import mock

from driver import Driver
from fake_node import BOND, FakeNode
from playbook import run_playbook

from golden import variables as v
from golden.machines import add_worker, furnish
from lab import kube
from lab.facade import Lab

from .trees import read_tree

# In the order in which a restore needs them.
_KINDS = (kube.NAMESPACE, kube.LEASE, kube.CUDN, kube.VTEP, kube.NNCP, kube.FRR_CONFIG, kube.RA, kube.NAD)


def apply(driver, module, **options):
    result = driver.run(module, **options, patience=60, session_settle=1)
    if result["failed"]:
        raise SystemExit(result["msg"])
    return result


def is_ours(item):
    """A namespace with no labels has no field manager."""
    is_bare = kube.name_of(item) in ("day2net", v.SIGNALLING["namespace"])
    return is_bare or any(entry["manager"] == "day2net" for entry in item["metadata"].get("managedFields", []))


def as_written(kind, item):
    metadata = {key: item["metadata"][key] for key in ("labels", "annotations") if key in item["metadata"]}
    spec = {} if kind == kube.NAMESPACE else {"spec": item["spec"]}
    return kind.new(kube.name_of(item), kube.namespace_of(item), metadata, **spec)


def cluster(workdir):
    """wk-1 joins last and wk-3 has left, so the addresses are not those that a first run would hand out."""
    with Lab(workdir, workers=[]) as lab:
        furnish(lab, ["wk-2", "wk-3"])
        driver = Driver(lab.kubeconfig)
        apply(driver, "network", host_networks=[v.STORAGE], vrf_lite=[v.AMBER], evpn=v.EVPN, batch="100%")
        lab.remove_node("wk-3")
        add_worker(lab, "wk-1")
        lab.fail("wk-2", "Timeout: no answer", once=True, policy="rdma")  # leaves a retry marker
        for module, options in v.APPLIED.items():
            apply(driver, module, **options)
        lab.settle()
        operator = lab.client.get(kube.NETWORK_OPERATOR, "cluster")
        return {
            "variables": v.APPLIED,
            "objects": [as_written(kind, item) for kind in _KINDS for item in lab.client.items(kind) if is_ours(item)],
            "operator": {
                "metadata": {"annotations": operator["metadata"]["annotations"]},
                "spec": {"additionalNetworks": operator["spec"]["additionalNetworks"]},
            },
        }


def rendered(workdir):
    """Rendered twice, for the same reason."""
    folder = workdir / "manifests"
    for nodes in ({"cp-1": {}, "wk-2": v.NODES["wk-1"], "wk-3": v.NODES["wk-2"]}, v.NODES):
        options = {**v.APPLIED["network"], "host_networks": [v.STORAGE, v.JUMBO], "pod_vrfs": [v.SIGNALLING]}
        options["nodes"] = nodes
        variables = {f"day2net_{name}": value for name, value in {**options, "output_dir": str(folder)}.items()}
        run_playbook("day2net.cluster.render", workdir=workdir, variables=variables)
    return {"variables": options, "files": read_tree(folder)}


def node(workdir):
    machine = FakeNode(workdir / "node")
    machine.write("etc/ovnk/default_bridge", "eno1\n", 0o644)
    stages = {"bond": BOND, "original": read_tree(machine.root)}
    with mock.patch.object(sys, "executable", "/usr/bin/python3"):  # the guard's unit names the node's Python
        machine.swap()
    machine.boot()
    stages["on trial"] = read_tree(machine.root)
    if not machine.step("confirm")["confirmed"]:
        raise SystemExit("The bond was not confirmed")
    return {**stages, "converted": read_tree(machine.root)}


def save(folder, captures):
    """Each capture returns the contents of its files, by name."""
    folder.mkdir(exist_ok=True)
    for capture in captures:
        with tempfile.TemporaryDirectory() as workdir:
            files = capture(Path(workdir))
        for name, stored in files.items():
            (folder / f"{name}.json").write_text(json.dumps(stored, indent=1) + "\n")


def by_its_name(capture):
    return lambda workdir: {capture.__name__: capture(workdir)}


if __name__ == "__main__":
    save(Path(sys.argv[1]), map(by_its_name, (node, rendered, cluster)))
