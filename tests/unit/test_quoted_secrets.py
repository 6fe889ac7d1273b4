"""An operator's error can quote a stored secret, which no variable of the run has made known."""

import json

import pytest
import yaml
from hosts import nm_nic, policy
from tables import Site

from lab import kube

PASSWORD = 'Zq7 "it\'s" \\ ünd Xw9'
SPELLINGS = [str, json.dumps, lambda text: yaml.safe_dump({"password": text}, default_style="'")]


def shows_a_part(result):
    return any(part in json.dumps(result) for part in ("Zq7", "Xw9"))


@pytest.mark.parametrize("spell", SPELLINGS)
@pytest.mark.parametrize("before", [0, 475], ids=["whole", "where the error is cut"])
@pytest.mark.parametrize("options", [{}, {"host_networks": []}], ids=str)
def test_verify_shows_no_password_of_a_stored_policy(spell, before, options):
    site = Site()
    site.failures["wk-1"] = f"InvalidArgument: {'x' * before} {spell(PASSWORD)} is refused"
    eap = {"identity": "wk", "eap-methods": ["peap"], "password": PASSWORD}
    site.by_hand(policy("auth", nm_nic("ens5", **{"802.1x": eap})))
    result = site.run("network_info", **options)
    assert "InvalidArgument" in json.dumps(result)
    assert not shows_a_part(result)


def test_verify_shows_no_password_of_a_stored_peering():
    site = Site.applied()
    router = {"asn": 64999, "neighbors": [{"address": "203.0.113.1", "asn": 64998, "password": PASSWORD}]}
    site.add(kube.FRR_CONFIG, "theirs", "openshift-frr-k8s", spec={"bgp": {"routers": [router]}})
    site.edit(kube.FRR_STATE, "wk-1", {"status": {"lastReloadResult": f"cannot parse {json.dumps(PASSWORD)}"}})
    result = site.run("network_info")
    assert "cannot parse" in json.dumps(result)
    assert not shows_a_part(result)
