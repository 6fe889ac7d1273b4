"""What a snapshot keeps of a CNI configuration, and that plans still come out as on the cluster."""

import json

import pytest
from scenario import finding
from snapshots import all_text, offline, take
from tables import Site

from golden import product
from lab import kube

IPAM = {"type": "whereabouts", "range": "10.9.0.0/24", "etcd_host": "https://me:hunter1@etcd:2379"}
CNI = {
    "type": "macvlan",
    "master": "ens5",
    "ipam": {**IPAM, "etcd_password": "hunter2"},
    "vendor": [{"pin": "hunter3"}],
}


def pod_vrf(managed_by="day2net", **cni):
    entry = {"name": "red", "namespace": "apps", "vrf": "red", "managed_by": managed_by}
    return {"pod_vrfs": [{**entry, "cni": {**CNI, **cni}}]}


def test_only_listed_keys_keep_their_values(tmp_path):
    site = Site()
    site.add_namespace("apps", primary=False)
    site.add_attachment("apps/theirs", master="ens5", ipam=CNI["ipam"], vendor=CNI["vendor"])
    copy = json.dumps({"spec": {"config": json.dumps(CNI)}})
    site.add(kube.NAD, "broken", "apps", spec={"config": '{"etcd_password": "hunter4",}'}, annotations={"copy": copy})
    entries = [{"name": "raw", "namespace": "apps", "type": "Raw", "rawCNIConfig": json.dumps(CNI)}]
    site.edit(kube.NETWORK_OPERATOR, "cluster", {"spec": {"additionalNetworks": entries}})
    site.add_pod("apps", "web", networks=json.dumps([{"name": "theirs", "cni-args": {"pin": "hunter5"}}]))
    take(site, tmp_path)
    assert "hunter" not in all_text(tmp_path)
    assert "10.9.0.0/24" in all_text(tmp_path)


def test_a_password_leaves_no_digest(tmp_path):
    kept = []
    for password in ("one", "two"):
        site = Site()
        site.add_attachment("apps/theirs", ipam={**IPAM, "etcd_password": password}, vendor={"token": password})
        take(site, tmp_path / password)
        (path,) = (tmp_path / password).glob("network-attachment-definitions*")
        kept.append(json.loads(path.read_text())["spec"])
    assert kept[0] == kept[1]


@pytest.mark.parametrize("managed_by", ["day2net", "network_operator"])
@pytest.mark.parametrize(
    "edit",
    [{}, {"mtu": 1400}, {"vendor": [{"pin": "other"}]}, {"ipam": IPAM}, {"new": "key"}],
    ids=["same", "listed key", "hidden value", "dropped password", "new key"],
)
def test_the_plan_is_that_of_the_cluster(tmp_path, managed_by, edit):
    site, without_operator = Site(), {"accept": ["definition-not-generated"]}
    site.changes(**pod_vrf(managed_by), **without_operator)
    take(site, tmp_path)
    assert "hunter" not in all_text(tmp_path)
    options = {**pod_vrf(managed_by, **edit), **without_operator}
    live, seen = site.plans(**options), offline(tmp_path, "network", True, **options)
    assert bool(live["plan"]) == bool(edit)
    assert (seen["plan"], seen["findings"], seen["ready"]) == (live["plan"], live["findings"], live["ready"])


def test_so_is_that_of_a_removal(tmp_path):
    site, options = Site(), {**pod_vrf(), "state": "absent"}
    site.changes(**pod_vrf())
    take(site, tmp_path)
    assert offline(tmp_path, "network", True, **options)["plan"] == site.plans(**options)["plan"] != []


def test_a_label_named_config_is_no_configuration(tmp_path):
    site = Site()
    site.add_node("wk-2", labels={"config": "storage"})
    take(site, tmp_path)
    assert '"config":"storage"' in all_text(tmp_path)


def test_a_password_is_taken_to_be_as_the_variables_say(tmp_path):
    site = Site()
    site.changes(**pod_vrf())
    take(site, tmp_path)
    assert offline(tmp_path, **pod_vrf(ipam={**IPAM, "etcd_password": "placeholder"}))["ready"]


def test_a_hidden_value_that_was_exported_cannot_be_applied(tmp_path):
    site = Site()
    site.changes(**pod_vrf(ipam={}))
    take(site, tmp_path)
    exported = offline(tmp_path, "export")
    assert "cni.vendor" in finding(site.run(**exported["variables"]), "value-is-a-mask")["message"]


def test_no_diff_and_no_export_shows_the_password():
    site = Site()
    assert "hunter2" not in json.dumps(product.run("network", pod_vrf(), site, True, diff=True))
    site.changes(**pod_vrf())
    assert "hunter2" not in json.dumps(site.run("export"))
