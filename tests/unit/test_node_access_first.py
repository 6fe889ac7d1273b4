"""With probes, node access is tried before a change. Pods start and answer in memory."""

import copy
import json
from urllib.parse import urlsplit

import pytest
from hosts import bond, network
from scenario import amber, finding, findings, uplink
from tables import Site

from golden import variables as v
from golden.cluster import Response
from lab import kube

UNAVAILABLE = "node-access-unavailable"
WORKERS = ["wk-1", "wk-2"]
NO_SCC = (403, 'pods "x" is forbidden: unable to validate against any security context constraint')
NOT_PRIVILEGED = (403, 'pods "x" is forbidden: violates PodSecurity "restricted:latest": privileged')
# These bonds are not on the machine that answers, so their own probe proves nothing.
PROBED = {"probe": True, "batch": [1], "accept": ["probe-failed"]}


class Exec:
    """Every command of a probe fails, and the program that runs them succeeds."""

    def __init__(self):
        self.given, self.frames = b"", None

    def send(self, frame):
        self.given += frame[1:]

    def receive(self):
        if self.frames is None:
            answers = [[1, "no such file"] for _command in json.loads(self.given)]
            self.frames = [b"\x01" + json.dumps(answers).encode(), b'\x03{"status": "Success"}', b""]
        return self.frames.pop(0)

    def close(self):
        pass


class PodSite(Site):
    def __init__(self):
        self.without_image, self.without_exec, self.cut_by_change = set(), set(), set()
        super().__init__(workers=WORKERS)

    def __call__(self, method, url, headers, body):
        if "selfsubjectaccessreviews" in url:
            return Response(201, b'{"status": {"allowed": true}}')
        response = super().__call__(method, url, headers, body)
        for pod in self.objects[kube.POD].values():
            is_stuck = pod["spec"]["nodeName"] in self.without_image
            state = {"waiting": {"reason": "ImagePullBackOff"}} if is_stuck else {"running": {}}
            pod["status"] = {"containerStatuses": [{"state": state}]}
        return response

    def stream(self, url, seconds):
        *_, namespace, _pods, name, _exec = urlsplit(url).path.split("/")
        node = self.objects[kube.POD][namespace, name]["spec"]["nodeName"]
        if node in self.without_exec or node in self.cut_by_change.intersection(self.having("bond1")):
            raise ConnectionError("error dialing backend")
        return Exec()


def bonded(**changes):
    return {"host_networks": [network(bonds=[bond(**changes)])], **PROBED}


def checks(result):
    """The nodes of each check of access, with the nodes of the batch that it opens."""
    batches = result["schedule"]["batches"]
    assert not any(step["step"] == "check_access" for batch in batches for step in batch["steps"][1:])
    firsts = [(batch["steps"][0], batch["nodes"]) for batch in batches]
    return [(step["nodes"], nodes) for step, nodes in firsts if step["step"] == "check_access"]


@pytest.fixture
def site():
    return PodSite()


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_check_mode_shows_the_step_before_each_batch_and_starts_no_pod(site, layout):
    assert checks(site.plans(**bonded(), layout=layout)) == [(["wk-1"], ["wk-1"]), (["wk-2"], ["wk-2"])]
    assert sum("Pod" in request for request in site.dry_runs) == 1
    assert not site.objects[kube.POD]


@pytest.mark.parametrize("layout", ["per_network", "per_node"])
def test_a_tenants_first_nodes_are_tried_before_its_first_object_and_each_node_once(site, layout):
    host = network(bonds=[bond(ports=["ens7", "ens8"])])
    result = site.plans(host_networks=[host], vrf_lite=[amber()], **PROBED, layout=layout)
    assert result["schedule"]["batches"][0]["steps"][0] == {"step": "check_access", "nodes": ["wk-1"]}
    assert [nodes for nodes, _batch in checks(result)] == [["wk-1"], ["wk-2"]]


def test_nodes_that_get_a_shared_uplink_by_their_labels_are_tried(site):
    shared = uplink(ipv4=None, shared=True, peers=[{"unnumbered": True, "asn": "external"}])
    assert [nodes for nodes, _batch in checks(site.plans(vrf_lite=[amber(shared)], **PROBED))] == [["wk-1"], ["wk-2"]]


def test_an_edit_of_the_peering_alone_tries_the_nodes_that_are_probed_at_the_end():
    options = copy.deepcopy(v.STEPS["applied"][0]["network"])
    options["vrf_lite"][0]["uplinks"][0]["peers"][0]["asn"] = 64999
    result = Site.applied().plans(**options, probe=True, node_access="ssh", accept=["routes-withdrawn"])
    assert [nodes for nodes, _batch in checks(result)] == [["cp-1", *WORKERS]]
    assert "NodeNetworkConfigurationPolicy" not in [entry["kind"] for entry in result["plan"]]


def test_the_nodes_of_an_unchanged_network_are_tried_before_the_first_write_too(site):
    old, new = (network(node, node_selector={kube.HOSTNAME: node}, bonds=[bond()]) for node in WORKERS)
    site.changes(host_networks=[old])
    site.without_exec.add("wk-1")
    site.fails(UNAVAILABLE, host_networks=[old, new], **PROBED)
    assert site.having("bond1") == ["wk-1"]


def test_a_pod_that_admission_refuses_fails_the_plan(site):
    site.refusals["PATCH", kube.POD] = NO_SCC
    site.refuses(UNAVAILABLE, **bonded(), naming=["security context constraint"])


def test_pod_security_counts_only_once_the_namespace_has_the_labels_that_a_run_gives_it(site):
    site.add_namespace("day2net", primary=False)
    site.refusals["PATCH", kube.POD] = NOT_PRIVILEGED
    site.allows(**bonded())
    site.fails(UNAVAILABLE, **bonded(), naming=["PodSecurity"])
    assert site.having("bond1") == []
    site.refuses(UNAVAILABLE, **bonded())


@pytest.mark.parametrize(
    "answer", [(404, 'namespaces "day2net" not found'), (403, "error looking up service account day2net/default")]
)
def test_a_namespace_that_is_missing_or_new_is_no_refusal(site, answer):
    site.refusals["PATCH", kube.POD] = answer
    site.allows(**bonded())


@pytest.mark.parametrize(("fault", "cause"), [("without_image", "ImagePullBackOff"), ("without_exec", "dialing")])
def test_a_node_that_cannot_be_probed_is_not_changed_and_nothing_is_reverted(site, fault, cause):
    getattr(site, fault).add("wk-2")
    result = site.fails(UNAVAILABLE, **bonded(), on_failure="revert", naming=[cause])
    assert finding(result, UNAVAILABLE)["nodes"] == ["wk-2"]
    assert site.having("bond1") == ["wk-1"]
    assert not site.objects[kube.POD]
    getattr(site, fault).clear()
    site.changes(**bonded())
    assert site.having("bond1") == WORKERS


def test_access_that_is_lost_with_the_change_still_reverts_it(site):
    site.cut_by_change.add("wk-2")
    result = site.fails("node-access-failed", **bonded(), on_failure="revert")
    assert findings(result, "run-reverted")
    assert site.having("bond1") == []


def test_a_change_that_restores_access_can_be_accepted(site):
    site.changes(**{**bonded(), "probe": False})
    site.cut_by_change.add("wk-1")
    renamed = bonded(name="bond2")
    site.fails(UNAVAILABLE, **renamed)
    site.changes(**{**renamed, "accept": [UNAVAILABLE, "probe-failed"]})
    assert site.having("bond2") == WORKERS


def test_a_limit_spares_the_other_nodes(site):
    site.without_exec.add("wk-2")
    assert checks(site.succeeds(**bonded(), limit=["wk-1"])) == [(["wk-1"], ["wk-1"])]


def test_heal_goes_on_without_the_node(site):
    site.changes(**{**bonded(), "probe": False})
    site.add_node("wk-3")
    site.add_node("wk-4")
    site.without_exec.add("wk-3")
    site.fails(UNAVAILABLE, mode="heal", **PROBED)
    assert site.having("bond1") == [*WORKERS, "wk-4"]


def test_a_removal_probes_nothing_and_so_needs_no_access(site):
    site.changes(**bonded())
    site.refusals["PATCH", kube.POD] = NO_SCC
    assert checks(site.succeeds(**bonded(), state="absent")) == []
    assert site.having("bond1") == []
