"""A mask is never taken for the secret that it stands for."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._base.progress import Progress
from ansible_collections.day2net.cluster.plugins.module_utils._commands.entry import execute
from clusters import input_findings


def port(key, value):
    return {"interfaces": [{"name": "ens5", "type": "ethernet", "802.1x": {key: value}}]}


def codes(extra, **more):
    return [each.code for each in input_findings(host_networks=[{"name": "auth", "extra_state": extra, **more}])]


@pytest.mark.parametrize("key", ["password", "private-key-password", "psk", "mka-cak"])
@pytest.mark.parametrize("mask", ["********", " ******** ", "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"])
def test_a_mask_under_a_secret_key_is_refused(key, mask):
    assert codes(port(key, mask)) == ["value-is-a-mask"]


def test_asterisks_elsewhere_and_a_real_secret_pass():
    assert codes(port("identity", "********")) == []
    assert codes(port("password", "a********z")) == []


def test_a_network_can_be_removed_by_its_export():
    assert codes(port("password", "********"), state="absent") == []


@pytest.mark.parametrize(
    ("module", "spec", "holder"),
    [
        ("nncp", {"desiredState": port("password", "********")}, "ens5"),
        ("frr_configuration", {"raw": {"rawConfig": "********"}}, "given"),
        (
            "frr_configuration",
            {"bgp": {"routers": [{"asn": 1, "neighbors": [{"address": "192.0.2.1", "password": "********"}]}]}},
            "192.0.2.1",
        ),
    ],
)
def test_the_single_object_modules_refuse_it_before_they_connect(module, spec, holder):
    result = execute(module, {"name": "given", "spec": spec}, pytest.fail, Progress(), check_mode=True)
    assert [each["code"] for each in result["findings"]] == ["value-is-a-mask"]
    assert result["failed"]
    assert f"of {holder}," in result["msg"]
