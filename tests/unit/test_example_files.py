"""What the examples promise: the VM example's rollout, and the CSV files that the sample repository reads."""

import base64
import json
import re
import shutil

import pytest
import yaml
from playbook import CHECKOUT, run_command
from tables import Site
from tenants import example

EAST = {"wk-1": "10.200.1.11", "wk-2": "10.200.1.12"}
HEADER = b"cluster,node,storage\n"
READABLE = {
    "quoted": b'"cluster","note","node","storage"\n"east","a, ""b""\nc","wk-1","10.200.1.11"\neast,,wk-2,10.200.1.12\n',
    "excel-utf-8": b"\xef\xbb\xbfStorage;Node;Cluster\r\n10.200.1.11;wk-1;East\r\n10.200.1.12;WK-2;east\r\n;;\r\n",
    "excel-windows-1252": b'sep=;\r\n"Rack, row";node;cluster;storage\r\nK\xf6ln;wk-1;east;10.200.1.11\r\n'
    b";wk-2;east;10.200.1.12\r\n;wk-1;west;10.200.2.11\r\n",
    "excel-macintosh": b"cluster,node,storage\reast,wk-1,10.200.1.11\reast,wk-2,10.200.1.12",
    "tabs": b"node\tcluster\tstorage\nwk-1\teast\t10.200.1.11\nwk-2\teast\t10.200.1.12\n",
    "padded": b"\ncluster , node , storage \neast , wk-1 , 10.200.1.11\xc2\xa0\n\neast , wk-2 , 10.200.1.12\n",
}
REFUSED = {
    "empty": (b"", "needs a header row and addresses, with the column cluster"),
    "no-column": (
        b"cluster,node,ip\neast,wk-1,10.200.1.11\n",
        "needs a header row and addresses, with the column storage",
    ),
    "no-cluster": (HEADER + b"west,wk-1,10.200.2.11\n", "has no row for the cluster east"),
    "no-node": (HEADER + b"east,,10.200.1.11\n", "has a row for east that names no node"),
    "repeated": (HEADER + b"east,wk-1,10.200.1.11\neast,wk-1,10.200.1.12\n", "has more than one row for wk-1 of east"),
    "short-row": (HEADER + b"east,wk-1\n", 'gives wk-1 of east the storage address ""'),
    "bad-address": (HEADER + b"east,wk-1,10.200.1.311\n", 'gives wk-1 of east the storage address "10.200.1.311"'),
}


def test_the_vm_example_changes_one_node_at_a_time():
    workers = [f"wk-{number}" for number in range(1, 9)]
    planned = Site(workers=workers).plans(**example("vm-networks.yml"))
    batches = [batch["nodes"] for batch in planned["schedule"]["batches"] if batch["nodes"]]
    assert batches == [[name] for name in workers]


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    """Render the sample's storage network once for each file, in one play. Return the results and the folder."""
    repository = shutil.copytree(CHECKOUT / "examples/repository", tmp_path_factory.mktemp("sample") / "repository")
    files = {**READABLE, **{name: content for name, (content, _error) in REFUSED.items()}}
    for name, content in files.items():
        (repository / f"{name}.csv").write_bytes(content)
    variables = {
        "address_file": "{{ item }}.csv",
        "day2net_output_dir": "{{ inventory_dir }}/{{ item }}",
        "day2net_nodes": {name: {"node-role.kubernetes.io/worker": ""} for name in EAST},
        "day2net_vrf_lite": [],
    }
    render = {"day2net.cluster.render": {"from_variables": True}, "vars": variables, "loop": list(files)}
    save = {"ansible.builtin.debug": {"msg": "RESULTS {{ runs.results | to_json | b64encode }}"}}
    tasks = [{**render, "register": "runs", "failed_when": False}, save]
    (repository / "play.yml").write_text(yaml.safe_dump([{"hosts": "east", "gather_facts": False, "tasks": tasks}]))
    printed = run_command("ansible-playbook", "-i", "inventory.yml", "play.yml", cwd=repository).stdout
    results = json.loads(base64.b64decode(re.search(r"RESULTS ([\w+/=]+)", printed)[1]))
    return {result["item"]: result["msg"] for result in results}, repository


@pytest.mark.parametrize("name", READABLE)
def test_the_sample_repository_reads_a_csv_as_spreadsheets_save_it(rendered, name):
    messages, repository = rendered
    assert messages[name].startswith("The manifests are in"), messages[name]
    manifests = "".join(path.read_text() for path in (repository / name).glob("*.yml"))
    policies = [manifest for manifest in yaml.safe_load_all(manifests) if "desiredState" in manifest.get("spec", {})]
    addresses = {
        policy["spec"]["nodeSelector"]["kubernetes.io/hostname"]: address["ip"]
        for policy in policies
        for interface in policy["spec"]["desiredState"]["interfaces"]
        for address in interface.get("ipv4", {}).get("address", [])
    }
    assert addresses == EAST


@pytest.mark.parametrize("name", REFUSED)
def test_an_error_in_the_csv_names_the_file(rendered, name):
    messages, _repository = rendered
    assert f"{name}.csv {REFUSED[name][1]}" in messages[name]
