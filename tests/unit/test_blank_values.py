"""A blank is refused where leaving the key out would mean something else altogether."""

import pytest
import yaml
from ansible.errors import AnsibleFilterError
from ansible_collections.day2net.cluster.plugins.filter.manifests import manifests
from ansible_collections.day2net.cluster.plugins.module_utils._base.findings import RunError
from ansible_collections.day2net.cluster.plugins.module_utils._commands.options import MODULES, VARIABLES
from ansible_collections.day2net.cluster.plugins.module_utils._networks.wanted import with_variables_read
from ansible_collections.day2net.cluster.plugins.module_utils._objects.revisions import GREEN, Revision
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from ansible_collections.day2net.cluster.plugins.plugin_utils._variables import read_variables
from clusters import UPLINK, tenant

HOST = "host_networks: {name: a, %s}"
TENANT = "vrf_lite: {name: a, namespaces: a, subnets: 10.0.0.0/16, asn: 1, uplinks: {interface: ens5, %s}}"
SECONDARY = "secondary_networks: {name: a, namespaces: a, localnet: dc, %s}"
NETWORK = "evpn: {vtep: a, networks: {name: a, namespaces: a, subnets: 10.0.0.0/24, %s}}"
POD_VRF = "pod_vrfs: {name: a, namespace: a, vrf: red, cni: {type: macvlan, %s}}"
RUN_KEYS = "owner only remove revision approved deadline before_batch after_batch snapshot limit skip batch_by"
AMBIGUOUS = [
    *(TENANT % f"{key}: BLANK" for key in ("vlan", "node_selector")),
    TENANT % "routes: {to: 10.9.0.0/16, via: BLANK}",
    TENANT % "ipv4: {exclude: BLANK}",
    *(TENANT % f"peers: {{asn: 2, {key}: BLANK}}" for key in ("password", "password_secret")),
    "vrf_lite: {name: a, namespaces: a, subnets: 10.0.0.0/16, asn: 1, uplinks: {interface: a}, receive: BLANK}",
    *(SECONDARY % f"{key}: BLANK" for key in ("vlan", "subnets", "exclude_subnets", "node_selector")),
    HOST % "node_selector: BLANK",
    HOST % "routes: {to: 10.9.0.0/16, interface: a, table: BLANK}",
    HOST % "route_rules: {to: 10.9.0.0/16, table: 7, from: BLANK}",
    HOST % "route_rules: {from: 10.9.0.0/16, table: 7, to: BLANK}",
    HOST % "vrfs: {name: a, table: 7, ports: BLANK}",
    *(
        HOST % f"bridges: {{name: a, type: linux, {key}: BLANK}}"
        for key in ("ports", "vlans", "native_vlan", "access_vlan")
    ),
    *(f"evpn: {{vtep: a, uplinks: {{{key}: BLANK}}}}" for key in ("interface", "vlan", "node_selector")),
    *(NETWORK % f"{key}: BLANK" for key in ("l3_vni", "fabric_ranges")),
    *(POD_VRF % f"{key}: BLANK" for key in ("master", "vlan")),
    "nncps: {name: a, spec: {desiredState: {}, nodeSelector: BLANK}}",
    "cudns: {name: a, spec: {namespaceSelector: {matchLabels: BLANK}}}",
    "cudns: {name: a, spec: {network: {localnet: {vlan: BLANK}}}}",
    *(f"{key}: BLANK" for key in RUN_KEYS.split()),
]


def typed(text):
    return read_options(yaml.safe_load(text), MODULES["network"], is_typed=True)


def refusals(text):
    with pytest.raises(RunError) as raised:
        typed(text)
    return [finding.message for finding in raised.value.findings]


@pytest.mark.parametrize("blank", ["''", "' '", "null"])
@pytest.mark.parametrize("text", AMBIGUOUS)
def test_a_blank_is_refused_once_and_by_its_key(text, blank):
    key = text.partition(": BLANK")[0].split()[-1].lstrip("{")
    (message,) = refusals(text.replace("BLANK", blank))
    assert f"{key} is blank, which is ambiguous" in message


@pytest.mark.parametrize("text", [SECONDARY % "subnets: ['', null]", SECONDARY % "subnets: ' , '", "skip: ['']"])
def test_so_is_a_list_of_blanks(text):
    assert "is blank" in refusals(text)[0]


def test_a_list_of_blanks_does_not_clear_the_resolvers():
    assert typed(HOST % "dns: {servers: [''], search: a}") == typed(HOST % "dns: {search: a}")


def test_an_empty_list_or_mapping_is_no_blank():
    params = typed("{skip: '[]', host_networks: {name: a, node_selector: {}, dns: {servers: []}}}")
    (network,) = params["host_networks"]
    assert (params["skip"], network["node_selector"], network["dns"]["servers"]) == ([], {}, [])


@pytest.mark.parametrize("key", ["mtu", "name"])
def test_elsewhere_a_blank_is_the_default(key):
    assert typed(TENANT % f"vlan: 7, {key}: ''") == typed(TENANT % "vlan: 7")


def test_a_blank_forgets_no_node():
    assert typed("forget: ''")["forget"] is None


def test_a_removal_ignores_the_blanks_of_its_entries_but_not_its_own():
    entry = SECONDARY % "vlan: ''"
    assert typed(f"state: absent\n{entry}")["secondary_networks"][0]["name"] == "a"
    assert refusals(f"state: absent\nremove: ''\n{entry}") == ["remove is blank, which is ambiguous"]


def test_the_filter_refuses_it_too():
    with pytest.raises(AnsibleFilterError, match=r"uplinks\[0\].vlan is blank, which is ambiguous"):
        manifests({"vrf_lite": [tenant({"vlan": ""})]}, {"wk-1": {}})


@pytest.mark.parametrize("blank", ["", None])
def test_a_stored_revision_means_untagged_by_it(blank):
    stored = Revision(1, outcome=GREEN, variables={"vrf_lite": [tenant({"vlan": blank, "node_selector": blank})]})
    untagged = {**tenant(), "uplinks": [{key: value for key, value in UPLINK.items() if key != "vlan"}]}
    meant = read_options({"vrf_lite": [untagged]}, VARIABLES, is_typed=True)["vrf_lite"]
    assert with_variables_read(stored).variables == {"vrf_lite": meant}


def test_a_blank_variable_reaches_the_reader_and_an_omitted_one_does_not():
    omit = "__omit_place_holder__0"  # as ansible-core before 2.19 has it
    given = {"limit": "", "patience": "", "skip": omit, "vrf_lite": [omit, {"name": "a", "asn": omit}]}
    task_vars = {"omit": omit, **{f"day2net_{name}": value for name, value in given.items()}}
    assert read_variables(task_vars, lambda value: value, given) == {"limit": "", "vrf_lite": [{"name": "a"}]}
