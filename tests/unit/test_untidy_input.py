"""Input as people write it reads as clean input does, or is refused with the fix."""

import random
import re
from pathlib import Path

import pytest
import yaml
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import VARIABLES
from ansible_collections.day2net.cluster.plugins.module_utils._node.keyfile import KeyfileError
from ansible_collections.day2net.cluster.plugins.module_utils._node.settings import as_keyfile
from ansible_collections.day2net.cluster.plugins.module_utils._schema import limits
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from clusters import UPLINK, input_findings, tenant

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.yml"))
ANY_CASE = re.compile(r"mode|topology|state|.*_mac|lacp_rate|xmit_hash_policy")


def untidy(value, key, options, chance):
    if isinstance(value, list):
        items = [untidy(item, key, options, chance) for item in value]
        return items[0] if len(items) == 1 and chance.random() < 0.5 else items
    if isinstance(value, dict) and key != "cni":
        nulls = {name: chance.choice([None, ""]) for name in options if chance.random() < 0.3}
        inner = {name: getattr(options.get(name), "options", {}) for name in value}
        return {**nulls, **{name: untidy(item, name, inner[name], chance) for name, item in value.items()}}
    if isinstance(value, dict):
        return value
    text = chance.choice(["Yes", "true", "ON"]) if value is True else str(value)
    text = chance.choice([str.upper, str.lower, str.title])(text) if ANY_CASE.fullmatch(key) else text
    return chance.choice(["", " ", "\t"]) + text + chance.choice(["", " ", "\n", "\u00a0"])


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_each_example_reads_the_same_however_it_is_typed(example):
    text = example.read_text().replace("{{ vault_leaf_password }}", "from-the-vault")
    given = {name.removeprefix("day2net_"): value for name, value in yaml.safe_load(text).items()}
    for seed in range(25):
        typed = untidy(given, "", VARIABLES, random.Random(seed))
        assert typed != given
        assert read_options(typed, VARIABLES) == read_options(given, VARIABLES), seed


LINKS = "nncps: {name: a, spec: {desiredState: {interfaces: %s}}}"


def read(text):
    return read_options(yaml.safe_load(text), VARIABLES)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (
            "cudns: {name: a, spec: {network: {topology: layer2, layer2: {role: PRIMARY, subnets: 10.0.0.0/24}}}}",
            "cudns: [{name: a, spec: {network: {topology: Layer2, layer2: {role: Primary, subnets: [10.0.0.0/24]}}}}]",
        ),
        (
            LINKS % "{name: ' b0', mtu: '9000', vlan: null, link-aggregation: {mode: Active-Backup, port: 'ens5 '}}",
            LINKS % "[{name: b0, mtu: 9000, link-aggregation: {mode: active-backup, port: [ens5]}}]",
        ),
        (
            LINKS % "[{name: a, ipv4: {enabled: 'Yes', address: {ip: 10.0.0.1, prefix-length: ' 24'}}}]",
            LINKS % "[{name: a, ipv4: {enabled: true, address: [{ip: 10.0.0.1, prefix-length: 24}]}}]",
        ),
        (
            "frr_configurations: {name: a, spec: {bgp: {routers: {asn: '1', neighbors: {address: '10.0.0.1 '}}}}}",
            "frr_configurations: [{name: a, spec: {bgp: {routers: [{asn: 1, neighbors: [{address: 10.0.0.1}]}]}}}]",
        ),
        (
            "primary_bond: {mode: LACP, ports: 'a, b', options: {MIIMON: '50', lacp_rate: ''}}",
            "primary_bond: {mode: 802.3ad, ports: [a, b], options: {miimon: 50}}",
        ),
    ],
)
def test_upstreams_specs_too(typed, clean):
    assert read(typed) == read(clean)


@pytest.mark.parametrize(
    ("option", "key", "spec"),
    [
        (
            "pod_vrfs",
            "cni",
            {"topology": "layer2", "role": "secondary", "subnets": "a,b", "capabilities": {"mac": True}},
        ),
        ("nncps", "spec", {"desiredState": {"interfaces": "{{ capture.Nics.interfaces }}", "description": " a "}}),
    ],
)
def test_what_only_looks_untidy_is_kept(option, key, spec):
    entry = {"name": "a", key: spec, **({"namespace": "a", "vrf": "red"} if option == "pod_vrfs" else {})}
    assert read_options({option: [entry]}, VARIABLES)[option][0][key] == spec


NETWORK = "evpn: {vtep: a, networks: {name: a, namespaces: a, subnets: 10.0.0.0/24, %s}}"
POD_VRF = "pod_vrfs: {name: a, namespace: a, vrf: red, cni: {%s}}"


@pytest.mark.parametrize(
    "text",
    [
        NETWORK % "l2_route_target: 64500:20",
        NETWORK % "fabric_gateway_mac: 52:54:00:12:34:56",
        "host_networks: {name: a, vlans: {name: 40.100, parent: ens5, id: 100}}",
        "host_networks: {name: a, vlans: {parent: 40.100, id: 100}}",
        "primary_bond: {mode: lacp, ports: a, options: {ad_actor_system: 52:54:00:12:34:56}}",
        "nncps: {name: a, spec: {desiredState: {interfaces: [{name: a, mac-address: 52:54:00:12:34:56}]}}}",
        "cudns: {name: a, spec: {network: {evpn: {macVRF: {routeTarget: 64500:20}}}}}",
        POD_VRF % "master: 40.100",
        POD_VRF % "mac: 52:54:00:12:34:56",
        POD_VRF % "cniVersion: 1.0",
    ],
)
def test_what_yaml_has_mangled_is_refused(text):
    with pytest.raises(RunError) as raised:
        read(text)
    assert [(each.code, "quote it" in each.fix) for each in raised.value.findings] == [("value-needs-quotes", True)]


@pytest.mark.parametrize("text", ["connection: {id: 40.100}", "ethernet: {cloned-mac-address: 52:54:00:12:34:56}"])
def test_also_in_a_keyfiles_settings(text):
    with pytest.raises(KeyfileError, match="quote it"):
        as_keyfile(yaml.safe_load(text))


def aliases(levels):
    lines = [f"- &a{level} [{', '.join([f'*a{level - 1}'] * 10)}]" for level in range(1, levels)]
    return "\n".join(["- &a0 [x]", *lines])


def apart(count):
    """Uplinks whose selectors share no label."""
    return [{**UPLINK, "node_selector": {"rack": f"r{number}", "row": f"r{number}"}} for number in range(count)]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        pytest.param([tenant()] * (limits.MAX_ITEMS + 1), "5001 entries; the limit is 5000", id="list"),
        pytest.param([tenant(namespaces="a," * limits.MAX_ITEMS + "a")], "the limit is 5000", id="list as text"),
        pytest.param([tenant(name="a" * (limits.MAX_TEXT + 1))], "the limit is 1000000", id="text"),
        pytest.param(aliases(12), "more than 200000 values", id="aliases"),
        pytest.param("- &a [*a]", "nested more than 40", id="a list in itself"),
        pytest.param("[" * 1000, "nested more than 40", id="depth"),
        pytest.param([tenant(uplinks=apart(40))], "more than 1000 FRRConfigurations", id="selectors"),
    ],
)
def test_input_beyond_a_limit_is_refused(given, words):
    (finding,) = input_findings(vrf_lite=given)
    assert finding.message.startswith("vrf_lite")
    assert words in finding.message


def test_a_large_site_is_within_the_limits():
    nodes = {f"wk-{number}": f"10.200.{number // 250}.{number % 250 + 2}" for number in range(2000)}
    peers = [{"address": "10.200.0.1", "asn": 64513}]
    racks = [{**UPLINK, "node_selector": {"role": "worker", "rack": f"r{number}"}} for number in range(200)]
    fixed = tenant({"ipv4": {"subnet": "10.200.0.0/16", "nodes": nodes}, "peers": peers})
    assert input_findings(vrf_lite=[fixed, tenant(name="teal", uplinks=racks)]) == []
