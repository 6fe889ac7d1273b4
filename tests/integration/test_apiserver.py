"""The lab's foundations. If the audit log missed writes, every "writes nothing" test would pass for no reason."""

import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest

from lab import crds
from lab.apiserver import ApiServer

CONFIGMAPS = "/api/v1/namespaces/default/configmaps"
CUDNS = "/apis/k8s.ovn.org/v1/clusteruserdefinednetworks"


def call(server, method, path, body=None, user="admin"):
    request = urllib.request.Request(
        server.url + path,
        method=method,
        data=json.dumps(body).encode() if body else None,
        headers={"Authorization": f"Bearer {server.token_for(user)}", "Content-Type": "application/json"},
    )
    try:
        response = urllib.request.urlopen(request, context=ssl.create_default_context(cafile=server.ca_file))
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        return response.status, json.load(response)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (outcome := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return outcome


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def own_crds():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("LAB_CRDS", raising=False)
        return [*crds.load(), *crds.load_for_reboots()]


def test_a_server_audits_validates_and_survives_a_restart(tmp_path):
    # One test, since a server takes seconds to start and parallel workers would each start their own.
    with ApiServer(tmp_path) as server:
        check_audit_log(server)
        check_own_crds(server)
        server.restart()
        assert call(server, "GET", f"{CONFIGMAPS}/real")[0] == 200


def check_audit_log(server):
    call(server, "POST", CONFIGMAPS, {"metadata": {"name": "early"}}, user="operator")
    mark = server.audit.mark()
    review = {"spec": {"resourceAttributes": {"verb": "get", "resource": "pods"}}}
    assert call(server, "POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review, "operator")[0] == 201
    assert call(server, "GET", CONFIGMAPS, user="operator")[0] == 403
    assert call(server, "POST", f"{CONFIGMAPS}?dryRun=All", {"metadata": {"name": "dry"}})[0] == 201
    assert call(server, "POST", CONFIGMAPS, {"metadata": {"name": "real"}})[0] == 201

    assert [event["verb"] for event in server.audit.since(mark)] == ["create", "list"]
    assert server.audit.writes_since(mark) == []
    assert [event["objectRef"]["name"] for event in server.audit.writes_since(mark, "admin")] == ["real"]


def check_own_crds(server):
    for definition in own_crds():
        status, reply = call(server, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition)
        assert status == 201, reply
    layer3 = {"role": "Primary", "subnets": [{"cidr": "10.10.0.0/16", "hostSubnet": 24}]}
    cudn = {
        "apiVersion": "k8s.ovn.org/v1",
        "kind": "ClusterUserDefinedNetwork",
        "metadata": {"name": "amber"},
        "spec": {"namespaceSelector": {}, "network": {"topology": "Layer3", "layer3": layer3}},
    }
    assert eventually(lambda: call(server, "GET", "/apis/k8s.ovn.org/v1")[0] == 200)
    status, stored = call(server, "POST", CUDNS, cudn)
    assert status == 201, stored

    stored["spec"]["network"]["layer3"]["mtu"] = 1300
    assert "Network spec is immutable" in call(server, "PUT", f"{CUDNS}/amber", stored)[1]["message"]
    layer3["mut"] = 1300
    assert "unknown field" in call(server, "POST", f"{CUDNS}?fieldValidation=Strict", cudn)[1]["message"]


def test_the_server_dies_with_a_killed_parent(tmp_path):
    script = "import sys, lab.apiserver as a; s = a.ApiServer(sys.argv[1]).start(); print(s.url, flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script, str(tmp_path)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as parent:
        port = int(parent.stdout.readline().rpartition(":")[2])
        assert listening(port)
        parent.send_signal(signal.SIGKILL)
    assert eventually(lambda: not listening(port))


@pytest.mark.skipif(not os.environ.get("LAB_CRDS"), reason="LAB_CRDS names no folder of upstream CRDs")
def test_own_crds_are_served_like_upstreams():
    def outline(definition):
        spec = definition["spec"]
        versions = [(v["name"], v["storage"], "status" in v.get("subresources", {})) for v in spec["versions"]]
        return spec["names"]["kind"], spec["scope"], versions

    upstreams = [*crds.load(), *crds.load_for_reboots()]
    assert list(map(outline, own_crds())) == list(map(outline, upstreams))


def test_a_folder_without_the_crds_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_CRDS", str(tmp_path))
    with pytest.raises(FileNotFoundError, match=r"vteps\.k8s\.ovn\.org"):
        crds.load()
