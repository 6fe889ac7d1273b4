import csv
import json
from datetime import datetime, timezone
from html.parser import HTMLParser
from pathlib import Path

import jsonschema
import pytest
import yaml
from ansible.errors import AnsibleFilterError
from ansible_collections.day2net.cluster.plugins.filter.manifests import manifests
from ansible_collections.day2net.cluster.plugins.plugin_utils._csv_report import csv_report
from ansible_collections.day2net.cluster.plugins.plugin_utils._files import as_variables
from ansible_collections.day2net.cluster.plugins.plugin_utils._html_report import html_report
from clusters import tenant

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "docs/variables.schema.json").read_text())
TIME = datetime(2027, 3, 1, 6, tzinfo=timezone.utc)
HOSTILE = '=cmd|"<script>alert(1)</script>'


def layout(number, state="Established", name="ens5"):
    nic = {"name": name, "type": "ethernet", "network": "", "below": [], "vlan": None, "mode": None, "mtu": 1500}
    nic = {**nic, "vrf": "", "addresses": [], "switch_port": HOSTILE}
    vlan = {**nic, "name": "v110", "type": "vlan", "below": [name], "vlan": 110, "vrf": "amber"}
    peer = {"address": "192.0.2.1", "vrf": "amber", "asn": 1, "own_asn": 2, "state": state, "prefixes": []}
    return {"links": [{**vlan, "addresses": [f"192.0.2.{number}/24"]}, nic], "peers": [peer]}


def with_vtep(plain, number):
    vtep = {**plain["links"][1], "name": "vtep-a", "type": "dummy", "addresses": [f"198.51.100.{number}/32"]}
    return {**plain, "links": [*plain["links"], vtep]}


def outcome(findings=(), nodes=()):
    network = {"name": "amber", "nodes": {name: {"state": "ready"} for name in nodes}}
    return {"failed": False, "ready": True, "findings": list(findings), "networks": [network], "plan": []}


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_text_from_the_cluster_stays_text():
    finding = {"code": "x", "severity": "error", "message": HOSTILE, "fix": HOSTILE, "nodes": [HOSTILE]}
    layouts = {HOSTILE: layout(10, HOSTILE, HOSTILE)}
    parsed = tags(html_report(outcome([finding], [HOSTILE]), layouts, HOSTILE, TIME))
    assert [tag for tag, attributes in parsed if tag == "script" or {"src", "href"} & set(attributes)] == []
    (row,) = csv.DictReader(csv_report(layouts).splitlines())
    assert (row["node"], row["switch_ports"]) == (f"'{HOSTILE}", f"'{HOSTILE}")
    assert as_variables({"a": "{{ lookup('pipe', 'id') }}"}).startswith("a: !unsafe")


def report_with(text, node_count):
    """`text` is in every field that the page shows. Addresses are left out: they are parsed, not shown."""
    nodes = [f"{text}{number}" for number in range(node_count)]
    finding = {"code": text, "severity": text, "message": text, "fix": text, "nodes": nodes}
    network = {"name": text, "nodes": {node: {"state": text} for node in nodes}}
    link = {**dict.fromkeys(("name", "type", "network", "mode", "mtu", "vrf"), text), "below": [], "addresses": []}
    peer = dict.fromkeys(("address", "vrf", "asn", "state"), text)
    plan = [dict.fromkeys(("network", "action", "kind", "name"), text)]
    result = {"failed": True, "ready": False, "findings": [finding], "networks": [network], "plan": plan}
    result |= dict.fromkeys(("summary", "cluster_id", "revision"), text)
    return html_report(result, {node: {"links": [link], "peers": [peer]} for node in nodes}, text, TIME)


def parts(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend(
        [tag, *(word for pair in attributes for word in pair)]
    )
    parser.handle_endtag = parser.handle_data = found.append
    parser.feed(html)
    return found


@pytest.mark.parametrize("node_count", [1, 20], ids=["listed", "folded"])
@pytest.mark.parametrize(
    "hostile",
    [HOSTILE, "\" onclick='a'", "</title></text></svg></td><img src=x>", "<!--", "&lt;&amp", "{{ 7 * 7 }}{% raw %}"],
)
def test_hostile_text_in_any_field_gives_the_same_page_as_a_plain_word(hostile, node_count):
    plain = parts(report_with("WORD", node_count))
    assert sum("WORD" in part for part in plain) >= 20
    assert parts(report_with(hostile, node_count)) == [part.replace("WORD", hostile) for part in plain]


def test_nodes_that_look_alike_share_a_drawing_and_a_fault_gets_its_own():
    layouts = {f"wk-{number}": layout(number, "Active" if number == 7 else "Established") for number in range(2, 122)}
    layouts = {name: with_vtep(each, number) for number, (name, each) in enumerate(layouts.items())}
    parsed = tags(html_report(outcome(nodes=layouts), layouts, "localhost", TIME))
    assert [tag for tag, _ in parsed].count("svg") == 2
    assert [attributes.get("class") for _, attributes in parsed].count("fault") == 1


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.yml")), ids=lambda path: path.name)
def test_the_schema_accepts_every_example(example):
    assert list(jsonschema.Draft7Validator(SCHEMA).iter_errors(yaml.safe_load(example.read_text()))) == []


@pytest.mark.parametrize(
    "wrong", [{"day2net_vrf_lit": []}, {"day2net_vrf_lite": [tenant({"vlan": 5000})]}, {"day2net_evpn": {"ans": 1}}]
)
def test_the_schema_rejects_mistakes(wrong):
    assert not jsonschema.Draft7Validator(SCHEMA).is_valid(wrong)


def test_manifests_are_in_waves_and_do_not_depend_on_the_order_of_nodes():
    rendered = manifests({"day2net_vrf_lite": [tenant()]}, {"b": {}, "a": {}})
    assert rendered == manifests({"vrf_lite": [tenant()], "nodes": {"a": None, "b": None}})
    assert [each["kind"][:7] for each in rendered] == ["Namespa", "Cluster", "NodeNet", "NodeNet", "FRRConf", "RouteAd"]
    waves = [int(each["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"]) for each in rendered]
    assert waves == sorted(waves)
    assert len(set(waves)) == 6


def test_what_needs_a_cluster_is_not_rendered():
    with pytest.raises(AnsibleFilterError, match="cannot-be-rendered"):
        manifests({"host_networks": [{"name": "a", "ethernets": [{"match": "mtu"}]}]}, {"a": {}})


def test_the_summary_heads_the_report_under_its_time_cluster_and_revision():
    page = html_report({**outcome(), "summary": "2 writes.", "cluster_id": "c0ffee", "revision": 7}, {}, "east", TIME)
    assert "2027-03-01 06:00:00 UTC. Cluster c0ffee. Revision 7." in page
    assert page.index("<pre>2 writes.</pre>") < page.index("<h2>Findings")


def test_a_bundle_counts_once_in_the_plan():
    write = {"action": "create", "kind": "Policy"}
    plan = [{**write, "name": bundle, "network": network} for bundle in ("wk-1", "wk-2") for network in ("a", "b")]
    page = html_report({**outcome(), "plan": plan}, {}, "east", TIME)
    assert page.count("<td>create</td>") == 1
    assert "<td>a, b</td><td>create</td><td>Policy</td><td>2</td>" in page
