"""What render does not add to its folder unasked."""

import json

import pytest
from hosts import nm_nic, policy
from scenario import finding, findings

from golden import product, variables


def with_password(password):
    eap = {"identity": "wk", "eap-methods": ["peap"], "password": password}
    return {"nncps": [policy("auth", nm_nic("ens5", **{"802.1x": eap}))], "nodes": variables.NODES}


def test_a_secret_is_not_rendered_into_the_folder_unasked(tmp_path):
    code = "secret-in-manifests"
    refused = product.render_folder(tmp_path, with_password("hunter2"))
    assert (refused["failed"], list(tmp_path.iterdir())) == (True, [])
    assert "auth" in finding(refused, code)["message"]
    assert "hunter2" not in json.dumps(refused)

    assert product.render_folder(tmp_path, {**with_password("hunter2"), "accept": [code]})["changed"]
    again = product.render_folder(tmp_path, with_password("hunter2"))
    assert (again["failed"], again["changed"], findings(again, code)) == (False, False, [])
    assert product.render_folder(tmp_path, with_password("hunter3"))["failed"]


@pytest.mark.parametrize(
    ("raw", "is_refused"), [("log syslog", False), ("router bgp 1\n neighbor 192.0.2.1 password hunter2", True)]
)
def test_raw_frr_configuration_is_a_secret_only_with_a_password(tmp_path, raw, is_refused):
    given = {"frr_configurations": [{"name": "raw", "spec": {"raw": {"rawConfig": raw}}}], "nodes": variables.NODES}
    assert product.render_folder(tmp_path, given)["failed"] == is_refused


def test_a_new_localnet_that_can_hand_out_its_routers_address_is_not_rendered(tmp_path):
    code = "localnet-excludes-nothing"
    prod = {"name": "prod", "namespaces": ["vms"], "localnet": "physnet", "vlan": 100, "subnets": ["10.0.0.0/24"]}
    given = {"secondary_networks": [prod], "nodes": variables.NODES}
    assert finding(product.render_folder(tmp_path, given), code)["severity"] == "error"
    assert product.render_folder(tmp_path, {**given, "accept": [code]})["changed"]
    assert not product.render_folder(tmp_path, given)["failed"]
