import json

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._node import guard
from ansible_collections.day2net.cluster.plugins.module_utils._node.keyfile_set import apply_keyfiles
from ansible_collections.day2net.cluster.plugins.module_utils._schema.node_options import NM_KEYFILES
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import read_options
from ansible_collections.day2net.cluster.plugins.modules.nm_keyfiles import read_request
from fake_node import FakeNode

STORAGE = {
    "name": "storage.nmconnection",
    "settings": {
        "connection": {"id": "storage", "type": "ethernet", "interface-name": "eno3", "autoconnect": True},
        "ethernet": {"mtu": 9000},
        "802-1x": {"password": "hunter2"},
    },
}


def apply(node, *files, check_mode=False, accept=()):
    params = read_options({"files": list(files), "root": str(node.root), "accept": list(accept)}, NM_KEYFILES)
    return apply_keyfiles(read_request(params), check_mode, node.run)


def port(name, nic):
    content = f"[connection]\nid={name}\ntype=ethernet\ninterface-name={nic}\nmaster=bond0\nslave-type=bond\n"
    return {"name": f"{name}.nmconnection", "mode": "0600", "content": content}


@pytest.fixture
def node(tmp_path):
    return FakeNode(tmp_path)


def test_check_apply_again_and_remove(node):
    original = node.files()
    planned = apply(node, STORAGE, check_mode=True)
    assert (planned["changed"], planned["ready"], node.files()) == (True, False, original)
    assert "mtu=9000" in planned["diff"][0]["after"]
    assert "hunter2" not in json.dumps(planned)

    assert apply(node, STORAGE)["changed"]
    assert node.keyfiles()["storage"]["connection"]["autoconnect"] == "true"
    assert node.files()["storage.nmconnection"][1] == 0o600
    assert not apply(node, STORAGE)["changed"]

    removed = apply(node, {"name": STORAGE["name"], "state": "absent"})
    assert (node.files(), node.guard.is_installed()) == (original, False)
    assert "hunter2" in node.guard.path(f"{removed['backup']}/system-connections/storage.nmconnection").read_text()


@pytest.mark.parametrize("is_removed", [True, False])
def test_the_profile_under_br_ex_is_not_changed_without_consent(node, is_removed):
    original = node.files()
    ((name, (text, _mode)),) = original.items()
    edit = {"state": "absent"} if is_removed else {"content": f"{text}\n[user]\nsite.rack=a\n"}
    refused = apply(node, {"name": name, **edit})
    assert [(each["code"], each["severity"]) for each in refused["findings"]] == [("no-rollback-guard", "error")]
    assert node.files() == original

    assert apply(node, {"name": name, **edit}, accept=["no-rollback-guard"])["changed"]
    again = apply(node, {"name": name, **edit})
    assert (again["failed"], again["changed"]) == (False, False)


def test_each_silent_fault_is_named_at_once(tmp_path):
    install = (
        "[connection]\nid=install\ntype=802-3-ethernet\nautoconnect-priority=1\n"
        "[ethernet]\nmac-address=00:00:5E:00:53:11\n[ipv4]\nmethod=manual\naddress0=192.0.2.21/24\n"
    )
    node = FakeNode(tmp_path, install, "install.nmconnection")
    bond = {"name": "bond0.nmconnection", "mode": "0644", "content": "[connection]\ntype=bond\ninterface-name=bond0\n"}
    result = apply(node, bond, port("port-a", "eno1"), port("port-b", "eth1"))
    errors = {each["message"].split()[0]: each["code"] for each in result["findings"] if each["severity"] == "error"}
    assert errors == {
        "bond0.nmconnection": "keyfile-mode-too-open",
        "port-a.nmconnection": "outranked-by-profile-matched-on-mac",
        "port-b.nmconnection": "no-such-nic",
    }
    assert list(node.files()) == ["install.nmconnection"]

    node.convert()
    assert {name: mode for name, (_, mode) in node.files().items()} == dict.fromkeys(
        ("bond0.nmconnection", "bond0-port-eno1.nmconnection", "bond0-port-eno2.nmconnection"), 0o600
    )


@pytest.mark.parametrize("name", ["../x.nmconnection", ".hidden", "x~", "x.backup"])
def test_a_name_that_would_not_be_loaded_is_refused(node, name):
    assert apply(node, {**STORAGE, "name": name})["findings"][0]["code"] == "invalid-value"


def test_a_write_that_fails_takes_the_others_back(node, monkeypatch):
    original, put = node.files(), guard.put

    def disk_full(path, file):
        if path.name == "second.nmconnection" and file:
            raise OSError("No space left on device")
        put(path, file)

    monkeypatch.setattr(guard, "put", disk_full)
    second = {"name": "second.nmconnection", "content": "[connection]\ntype=ethernet\ninterface-name=eno2\n"}
    assert apply(node, STORAGE, second)["failed"]
    assert (node.files(), node.guard.is_installed()) == (original, False)


def test_it_keeps_out_of_a_conversion_on_trial(node):
    node.swap()
    assert apply(node, STORAGE)["findings"][0]["code"] == "run-in-progress"


def test_a_file_that_was_copied_from_the_diff_is_refused(node):
    shown = apply(node, STORAGE, check_mode=True)["diff"][0]["after"]
    original = node.files()
    refused = apply(node, {"name": STORAGE["name"], "content": shown})
    assert [each["code"] for each in refused["findings"]] == ["value-is-a-mask"]
    assert "802-1x.password" in refused["msg"]
    assert (refused["failed"], node.files()) == (True, original)
