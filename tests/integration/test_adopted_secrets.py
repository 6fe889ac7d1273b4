"""Export and adoption of a policy that holds the only copy of a secret."""

import json

import pytest

from lab import kube

pytestmark = pytest.mark.lab(workers=["wk-1"])


def test_an_export_is_adopted_only_once_its_secret_is_filled_in(lab, net, driver):
    login = {"identity": "wk-1", "eap-methods": ["tls"], "private-key": "/node.key", "private-key-password": "phrase"}
    state = {"interfaces": [{"name": "ens5", "type": "ethernet", "state": "up", "802.1x": login}]}
    spec = {"nodeSelector": {kube.HOSTNAME: "wk-1"}, "desiredState": state}
    lab.client.apply(kube.NNCP, kube.NNCP.new("port-auth", spec=spec))
    lab.settle()

    exported = driver.run("export")["variables"]
    net.refuses("value-is-a-mask", **exported, adopt=True, naming=["ens5", "private-key-password"])
    assert net.names(kube.NNCP) == ["port-auth"]

    net.converges(**json.loads(json.dumps(exported).replace("********", "phrase")), adopt=True)
    (entry,) = net.policy_of("wk-1")["spec"]["desiredState"]["interfaces"]
    assert entry["802.1x"] == login
    assert "port-auth" not in net.names(kube.NNCP)
