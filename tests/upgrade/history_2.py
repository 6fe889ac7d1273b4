"""What is done with 1.0.0. capture.py runs this, with that release's collection and test helpers."""

import sys
from pathlib import Path

from driver import Driver
from faults import Killed, Line, kill

from golden import product
from golden import variables as v
from lab import kube
from lab.facade import Lab

from .history import apply, as_written, by_its_name, is_ours, node, save
from .trees import read_tree

_KINDS = (kube.NAMESPACE, kube.LEASE, kube.SECRET, kube.CUDN, kube.NNCP, kube.FRR_CONFIG, kube.RA)
_NMSTATE = "2.2.60"
_UNNUMBERED = {"unnumbered": True, "asn": 64513}


def host_network(name, **keys):
    return {"name": name, "node_selector": v.WORKER, **keys}


def site(mtu=9000, **teal):
    """The owner `default`: policies of each node, a shared host network and a shared uplink."""
    shared = {"node_selector": v.WORKER, "shared": True, "interface": "ens5", "vlan": 120, "peers": [_UNNUMBERED]}
    return {
        "host_networks": [
            host_network("trunk", bonds=[v.BOND]),
            host_network("storage", vlans=[{**v.NFS, "mtu": mtu}]),
            host_network("jumbo", shared=True, ethernets=[{"name": "ens6", "mtu": 9000}]),
        ],
        "vrf_lite": [
            v.AMBER,
            v.changed(
                v.AMBER, name="teal", namespaces=["teal-apps"], subnets=["10.20.0.0/16"], uplinks=[{**shared, **teal}]
            ),
        ],
    }


def team_b(mtu):
    """An owner that never names a layout."""
    link = {"parent": "ens5", "id": 210, "mtu": mtu, "ipv4": v.pool("10.210.0")}
    return {"owner": "team-b", "host_networks": [host_network("backup", vlans=[link])]}


FIRST = site()
SECOND = {**site(mtu=8000), "layout": "per_node"}
# Another selector makes another shared policy, so one gate closes and one opens.
EDIT = {**site(mtu=7000, vlan=121, node_selector={**v.WORKER, "kubernetes.io/os": "linux"}), "layout": "per_node"}


def kept(kind, item):
    if kind != kube.SECRET:
        return as_written(kind, item)
    metadata = {"labels": kube.labels_of(item)}
    return kind.new(kube.name_of(item), kube.namespace_of(item), metadata, type=item["type"], data=item["data"])


def gates(lab):
    return {
        kube.name_of(item): {key: value for key, value in kube.labels_of(item).items() if "day2net" in key}
        for item in lab.client.items(kube.NODE)
    }


def state(lab):
    lab.settle()
    objects = [kept(kind, item) for kind in _KINDS for item in lab.client.items(kind) if is_ours(item)]
    return {"objects": objects, "node_labels": gates(lab)}


def run_until_killed(lab, edit):
    """It dies once one node has a new gate."""
    known = set(gates(lab)["wk-1"])

    def after_write(count):
        if set(gates(lab)["wk-1"]) - known:
            kill()

    try:
        result = Line(lab, after_write).run(edit, on_failure="revert", batch=[1], patience=60)
    except Killed:
        return
    raise SystemExit(f"The run was not killed: {result['msg']}")


def cluster(workdir):
    """wk-1 joins last, so the addresses are not those that a first run would hand out."""
    with Lab(workdir, workers=["wk-2"], nmstate=_NMSTATE) as lab:
        lab.grant_history()
        lab.grant_labels()
        driver = Driver(lab.kubeconfig)
        for variables in (FIRST, team_b(1500)):
            apply(driver, "network", **variables, batch="100%")
        lab.add_node("wk-1")
        for variables in (SECOND, team_b(1400)):
            apply(driver, "network", **variables, batch="100%")
        settled = state(lab)
        driver.run("snapshot", output_dir=str(workdir / "snapshot"))
        approval = apply(driver, "network", **EDIT, check_mode=True)
        del approval["diff"]
        run_until_killed(lab, EDIT)
        killed = state(lab)

    names = [(item["kind"], kube.name_of(item)) for item in killed["objects"]]
    deleted = [kube.name_of(item) for item in settled["objects"] if (item["kind"], kube.name_of(item)) not in names]
    written = [item for item in killed["objects"] if item not in settled["objects"]]
    return {
        "cluster": {"nmstate": _NMSTATE, "first": FIRST, "variables": [SECOND, team_b(1400)], **settled},
        "killed": {"variables": EDIT, "written": written, "deleted": deleted, "node_labels": killed["node_labels"]},
        "approval": approval,
        "snapshot": read_tree(workdir / "snapshot"),
    }


def rendered(workdir):
    """Rendered twice, for the same reason."""
    for nodes in ({"cp-1": {}, "wk-2": v.NODES["wk-2"]}, v.NODES):
        options = {**SECOND, "nodes": nodes, "nmstate_version": _NMSTATE}
        result = product.render_folder(workdir, options)
        if result.get("failed"):
            raise SystemExit(result["msg"])
    return {"variables": options, "files": read_tree(workdir)}


if __name__ == "__main__":
    save(Path(sys.argv[1]), [by_its_name(node), by_its_name(rendered), cluster])
