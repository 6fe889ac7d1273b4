"""The rules of a shared uplink. tests/integration/test_layouts.py rolls one out."""

from scenario import WORKER, amber, uplink
from tables import Site

from golden import product
from lab import kube

ROUTED = {"shared": True, "ipv4": {"dhcp": True}, "routes": [{"to": "10.99.0.0/16", "via": "192.0.2.1"}]}


def tenant(**changes):
    return {"vrf_lite": [amber(uplink(**{**ROUTED, **changes}))]}


def test_a_static_address_is_refused():
    Site().refuses("invalid-value", vrf_lite=[amber(uplink(shared=True))], naming=["uplinks[0]", "static address"])


def test_a_route_is_allowed_whatever_nmstate_the_nodes_have():
    site = Site(workers=["wk-1", "wk-2"])
    for name, version in (("wk-1", "2.2.48"), ("wk-2", "2.2.62")):
        site.edit(kube.NNS, name, {"status": {"handlerNmstateVersion": version}})
    site.allows(**tenant())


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


def test_a_render_names_the_label_and_gives_the_routes_to_every_node_that_may_get_it(tmp_path):
    options = {**tenant(), "nodes": {"wk-1": WORKER}}
    manifests = product.manifests(options)
    (policy,) = [each for each in manifests if each["kind"] == kube.NNCP.kind]
    (routes,) = [each["spec"] for each in manifests if each.get("spec", {}).keys() & {"raw", "bgp"} == {"raw"}]
    assert routes["nodeSelector"] == {"matchLabels": WORKER}
    (gate,) = policy["spec"]["nodeSelector"].keys() - WORKER.keys()
    (found,) = product.render_folder(tmp_path, options)["findings"]
    assert (found["code"], gate in found["message"]) == ("nodes-not-labelled", True)
