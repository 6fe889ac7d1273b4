"""A misspelt name is never pointed to one that takes something away or gives consent."""

import pytest
from ansible_collections.day2net.cluster.plugins.plugin_utils._variables import check_names
from scenario import finding
from steering import wanted
from tables import Site

RISKY = ("prune", "adopt", "accept", "allow_reboot")


@pytest.mark.parametrize("name", ["prun", "purge", "prone", "adapt", "except", "accepts", "allow", "no_reboot"])
def test_no_variable_that_does_harm_is_suggested(name):
    (found,) = check_names({f"day2net_{name}": True})
    assert found.code == "unknown-option"
    assert found.fix not in [f"Did you mean day2net_{risky}?" for risky in RISKY]


def test_nor_is_such_an_option():
    assert "Did you mean prune" not in finding(Site().run(prun=True), "unknown-option")["fix"]


def test_a_harmless_one_is():
    (found,) = check_names({"day2net_patiense": 60})
    assert found.fix == "Did you mean day2net_patience?"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("reson", "reason"),
        ("hostnetworks", "host_networks"),
        ("VRF_Lite", "vrf_lite"),
        ("report", "report_file"),
        ("batch_size", "batch"),
        ("limti", "limit"),
    ],
)
def test_a_typing_error_is_recognised(typed, meant):
    (found,) = check_names({f"day2net_{typed}": 1})
    assert found.fix == f"Did you mean day2net_{meant}?"


@pytest.mark.parametrize("name", ["region", "version", "timeout", "force", "comment", "prun", "description"])
def test_a_name_that_only_looks_similar_is_not_suggested(name):
    (found,) = check_names({f"day2net_{name}": 1})
    assert found.fix.startswith("Use one of: ")


def test_neither_of_two_equally_near_nodes_is_suggested():
    result = Site(workers=["wk-1", "wk-2"]).refuses("invalid-value", **wanted(), skip="wk-3")
    assert "Did you mean" not in result["msg"]
