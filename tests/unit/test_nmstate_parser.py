"""The lab's check against nmstate's own parser, and what the collection can write against that parser."""

import os
from pathlib import Path

import pytest
import yaml
from ansible.errors import AnsibleFilterError
from ansible_collections.day2net.cluster.plugins.filter.manifests import manifests
from ansible_collections.day2net.cluster.plugins.module_utils._schema import bonds
from clusters import removal_state

from lab import nmstate_parser, nmstate_schema
from lab.nmstate_parser import VARIABLE, disagreement, refusal

EXAMPLES = Path(__file__).parents[2] / "examples"
NIC = {"name": "ens5", "type": "ethernet"}

with_nmstate = pytest.mark.skipif(not os.environ.get(VARIABLE), reason=f"{VARIABLE} names no nmstatectl")


def bond(**options):
    return {"interfaces": [{"name": "bond1", "type": "bond", "link-aggregation": {"options": options}}]}


def test_without_the_variable_no_program_is_run(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    monkeypatch.delattr(nmstate_parser, "_run")
    assert disagreement({"interfaces": [{**NIC, "mut": 9000}]}) == ""


@with_nmstate
@pytest.mark.parametrize(
    ("keys", "added", "dropped", "complaint"),
    [
        ({"mut": 9000}, {"mut"}, set(), "nmstate cannot parse a state that the lab accepts"),
        ({"mtu": 9000}, set(), {"mtu"}, "The lab refuses a key that nmstate knows"),
    ],
)
def test_a_lab_that_is_wrong_about_a_key_is_caught(monkeypatch, keys, added, dropped, complaint):
    state = {"interfaces": [{**NIC, **keys}]}
    assert disagreement(state) == ""
    monkeypatch.setattr(nmstate_schema, "INTERFACE", nmstate_schema.INTERFACE - dropped | added)
    assert complaint in disagreement(state)


@with_nmstate
@pytest.mark.parametrize(
    "state",
    [
        {"interfaces": [{**NIC, "mtu": "large"}]},
        {"interfaces": [{**NIC, "state": "gone"}]},
        {"interfaces": [{**NIC, "ipv4": {"autoconf": True}}]},
        {"interfaces": [{"name": "v", "type": "vlan", "vlan": {"id": "ten"}}]},
        {"interfaces": [{"name": "bond1", "type": "bond", "link-aggregation": {"mode": "fastest"}}]},
        bond(mimon=100),
        bond(miimon="often"),
        bond(peer_notif_delay=200),
        bond(ns_ip6_target="2001:db8::1"),
        {"routes": {"config": [{"table-id": "main"}]}},
        {"route-rules": {"config": [{"from": "192.0.2.0/24"}]}},
        {"capture": {}},
    ],
)
def test_the_lab_refuses_what_nmstate_cannot_parse(state):
    assert refusal(state)
    assert disagreement(state) == ""


@with_nmstate
def test_the_default_to_which_each_bond_option_is_reset_parses():
    defaults = {name: option.default for name, option in bonds.OPTIONS.items()}
    state = removal_state(bond(**defaults), bond(), [], [])
    assert "ns_ip6_target" in str(state)
    assert refusal(state) == ""
    assert disagreement(state) == ""


@with_nmstate
@pytest.mark.parametrize("name", ["all-networks.yml", "vrf-lite.yml", "vrf-lite-two-leaves.yml", "evpn.yml"])
def test_a_rendered_example_parses(name):
    text = (EXAMPLES / name).read_text()
    variables = {**yaml.safe_load(text), "day2net_nmstate_version": nmstate_schema.NEWEST}
    rendered = manifests({**variables, "day2net_accept": ["selector-matches-nothing"]}, nodes_for(variables))
    states = [each["spec"]["desiredState"] for each in rendered if "desiredState" in each.get("spec", {})]
    assert states
    assert [refusal(state) for state in states] == [""] * len(states)


def bond_rendered(**options):
    wanted = {"name": "bond1", "mode": "active-backup", "ports": ["ens5", "ens6"], "options": options}
    (policy,) = manifests({"host_networks": [{"name": "trunk", "node_selector": {}, "bonds": [wanted]}]}, {"wk-1": {}})
    return next(each for each in policy["spec"]["desiredState"]["interfaces"] if each["type"] == "bond")


@pytest.mark.parametrize("targets", ["2001:db8::1, 2001:db8::2", ["2001:db8::1", "2001:db8::2"]])
def test_the_ipv6_targets_of_a_bond_are_written_as_a_list(targets):
    options = bond_rendered(arp_interval=100, ns_ip6_target=targets)["link-aggregation"]["options"]
    assert options["ns_ip6_target"] == ["2001:db8::1", "2001:db8::2"]


def test_a_bond_option_that_only_keyfiles_have_is_refused():
    with pytest.raises(AnsibleFilterError, match="nmstate does not know peer_notif_delay"):
        bond_rendered(peer_notif_delay=200)


def nodes_for(variables):
    return {"wk-1": {key: value for selector in selectors_in(variables) for key, value in selector.items()}}


def selectors_in(value):
    children = value.values() if isinstance(value, dict) else value
    if isinstance(value, dict) and "node_selector" in value:
        yield value["node_selector"]
    if isinstance(value, (dict, list)):
        for child in children:
            yield from selectors_in(child)
