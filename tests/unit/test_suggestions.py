"""A misspelt name is never pointed to one that takes something away or gives consent."""

import pytest
from ansible_collections.day2net.cluster.plugins.plugin_utils._variables import check_names
from scenario import finding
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
