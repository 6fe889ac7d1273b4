"""The rules of a shared uplink. tests/integration/test_layouts.py rolls one out."""

import pytest
from scenario import WORKER, amber, uplink
from tables import Site

from golden import product
from lab import kube

ROUTED = {"shared": True, "ipv4": {"dhcp": True}, "routes": [{"to": "10.99.0.0/16", "via": "192.0.2.1"}]}


def tenant(**changes):
    return {"vrf_lite": [amber(uplink(**{**ROUTED, **changes}))]}


def test_a_static_address_is_refused():
    Site().refuses("invalid-value", vrf_lite=[amber(uplink(shared=True))], naming=["uplinks[0]", "static address"])


@pytest.mark.parametrize("versions", [("2.2.48", "2.2.48"), ("2.2.38", "2.2.62")])
def test_a_route_is_refused_where_nodes_would_name_its_table_differently(versions):
    site = Site(workers=["wk-1", "wk-2"])
    for name, version in zip(site.machines.keys() - {"cp-1"}, versions):
        site.edit(kube.NNS, name, {"status": {"handlerNmstateVersion": version}})
    site.refuses("invalid-value", **tenant(), naming=["uplinks[0].routes", "2.2.55"])
    site.allows(**tenant(routes=None))


def test_each_node_is_checked_before_it_is_labelled():
    site = Site()
    site.add_node("wk-2", nics=["ens6"])
    site.refuses("interface-missing", **tenant(), nodes=["wk-2"])


def test_a_limit_labels_only_its_nodes():
    plan = Site(workers=["wk-1", "wk-2"]).plans(**tenant(), limit="wk-2")["plan"]
    assert [(entry["action"], entry["name"]) for entry in plan if entry["kind"] == "Node"] == [("update", "wk-2")]


def test_a_label_is_refused_while_it_would_undo_a_setting_made_by_hand():
    site = Site()
    nic = {"name": "ens8", "type": "ethernet", "state": "up"}
    spec = {"nodeSelector": WORKER, "desiredState": {"interfaces": [{**nic, "mtu": 9000}]}}
    site.by_hand({"name": "jumbo", "spec": spec})
    site.allows(**tenant())
    site.edit_node("wk-1", {**nic, "mtu": 1500})
    site.refuses("applies-others-again", **tenant(), naming=["policy jumbo"])


def test_a_render_names_the_table_and_the_label(tmp_path):
    options = {**tenant(), "nodes": {"wk-1": WORKER}, "nmstate_version": "2.2.62"}
    (policy,) = [each for each in product.manifests(options) if each["kind"] == kube.NNCP.kind]
    assert policy["spec"]["desiredState"]["routes"]["config"][-1]["vrf-name"] == "amber"
    (gate,) = policy["spec"]["nodeSelector"].keys() - WORKER.keys()
    (found,) = product.render_folder(tmp_path, options)["findings"]
    assert (found["code"], gate in found["message"]) == ("nodes-not-labelled", True)
