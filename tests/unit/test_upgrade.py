"""Today's code on a node and a rendered folder as each release left them. See tests/upgrade/README.md."""

import json

import pytest
import yaml
from fake_node import MACS, FakeNode, link

from golden import product
from upgrade.trees import BEFORE_RELEASE_2, VERSIONS, read_tree, stored, write_tree

RENDERED = stored("rendered")
BOND = stored("node")["bond"]


@pytest.fixture(params=VERSIONS)
def stages(request):
    return stored("node", request.param)


def node_at(stages, stage, root):
    """The stored files, under a kernel that has booted from them."""
    node = FakeNode(root)
    for path in read_tree(root):
        (root / path).unlink()
    write_tree(root, stages[stage])
    node.boots = 10
    ports = {name: link(name, master=BOND["name"]) if name in BOND["ports"] else link(name) for name in MACS}
    bond = link(BOND["name"], "bond", data={"mode": BOND["mode"]})
    node.links, node.uplink = {"br-ex": node.links["br-ex"], **ports, BOND["name"]: bond}, BOND["name"]
    return node


def network_files(tree):
    return {path: entry for path, entry in tree.items() if path.startswith(("etc/NetworkManager/", "etc/ovnk/"))}


def assert_original(node, stages):
    assert network_files(read_tree(node.root)) == network_files(stages["original"])


def test_a_rerun_on_a_converted_node_changes_nothing(stages, tmp_path):
    node = node_at(stages, "converted", tmp_path)
    plan, status = node.step("plan", BOND), node.step("status")
    assert (plan["findings"], plan["paths"], plan["problems"]) == ([], [], [])
    assert (status["guard"], status["guard_installed"]) == (None, False)
    assert read_tree(tmp_path) == stages["converted"]


@pytest.mark.parametrize("first", [None, {**BOND, "ports": ["eno1", "eno3"]}], ids=["at once", "after an edit"])
def test_absent_restores_the_original_files(stages, tmp_path, first):
    node = node_at(stages, "converted", tmp_path)
    if first:
        node.convert(first)
    node.convert({**BOND, "state": "absent"})
    assert_original(node, stages)
    assert node.uplink == "eno1"
    left = read_tree(tmp_path)
    assert [path for path in left if path.startswith("var/lib/day2net/saved/")] == []
    backups = {path: entry for path, entry in stages["converted"].items() if "/backups/" in path}
    assert backups
    assert backups.items() <= left.items()


def test_a_trial_is_read_and_confirmed(stages, tmp_path):
    node = node_at(stages, "on trial", tmp_path)
    status = node.step("status")
    assert (status["guard"]["phase"], status["guard"]["trial"]) == ("swapped", status["boot_id"])
    assert (status["guard"]["has_expectation"], status["problems"]) == (True, [])
    assert node.step("confirm")["confirmed"]
    assert network_files(read_tree(tmp_path)) == network_files(stages["converted"])
    assert (node.step("plan", BOND)["paths"], node.guard.is_installed()) == ([], False)


def test_a_trial_is_held_to_what_it_expected(stages, tmp_path):
    node = node_at(stages, "on trial", tmp_path)
    node.links["br-ex"]["addr_info"][0]["local"] = "192.0.2.22"
    assert "192.0.2.21" in " ".join(node.step("status")["problems"])


def test_a_trial_is_rolled_back(stages, tmp_path):
    node = node_at(stages, "on trial", tmp_path)
    assert node.step("roll_back", reason="it failed its proof", reboot=False)["findings"] == []
    assert_original(node, stages)


def test_a_rollback_by_the_guard_on_the_node_is_read_and_dismissed(stages, tmp_path):
    """The node runs the copy of the guard that it was given, whatever the controller has by now."""
    node, old = node_at(stages, "on trial", tmp_path), {"__name__": "old_guard"}
    exec(compile((tmp_path / "var/lib/day2net/guard/guard.py").read_text(), "guard.py", "exec"), old)
    node.guard = old["Guard"](str(tmp_path), lambda command: 0)
    node.boot()
    assert_original(node, stages)
    guard = node.step("status")["guard"]
    assert (guard["phase"], guard["reason"]) == ("rolled-back", "the node restarted before the change was finished")
    node.step("dismiss")
    assert not node.step("status")["guard_installed"]


def documents(folder):
    return {path.name: list(yaml.safe_load_all(path.read_text())) for path in folder.iterdir()}


def addresses(folder):
    annotations = [
        item.get("metadata", {}).get("annotations", {}) for items in documents(folder).values() for item in items
    ]
    return {
        (each["day2net.cluster/node"], interface): listed
        for each in annotations
        for interface, listed in json.loads(each.get("day2net.cluster/addresses", "{}")).items()
    }


@pytest.mark.parametrize("version", VERSIONS)
def test_a_rendered_folder_stays_byte_for_byte(tmp_path, version):
    rendered = stored("rendered", version)
    write_tree(tmp_path, rendered["files"])
    is_earlier = version in BEFORE_RELEASE_2
    result = product.render_folder(tmp_path, {"wave_per_batch": not is_earlier, **rendered["variables"]})
    assert (result.get("failed", False), result["changed"]) == (False, False), result["msg"]
    assert read_tree(tmp_path) == rendered["files"]
    assert ("static-routes-not-moved" in [each["code"] for each in result["findings"]]) == is_earlier


@pytest.mark.parametrize("version", BEFORE_RELEASE_2)
def test_the_default_waves_change_nothing_else_in_a_rendered_folder(tmp_path, version):
    def without_waves():
        items = [item for listed in documents(tmp_path).values() for item in listed if "metadata" in item]
        waves = [item["metadata"]["annotations"].pop("argocd.argoproj.io/sync-wave") for item in items]
        return sorted(items, key=lambda item: (item["kind"], item["metadata"]["name"])), waves

    rendered = stored("rendered", version)
    write_tree(tmp_path, rendered["files"])
    before, _waves = without_waves()
    product.render_folder(tmp_path, rendered["variables"])
    after, waves = without_waves()
    assert after == before
    assert min(map(int, waves)) >= 10_000


def test_a_rendered_folder_keeps_its_addresses_when_its_routes_leave_the_main_table(tmp_path):
    old, fresh = tmp_path / "old", tmp_path / "fresh"
    write_tree(old, RENDERED["files"])
    before = addresses(old)
    for folder in (old, fresh):
        assert product.render_folder(folder, {**RENDERED["variables"], "nmstate_version": "2.2.55"})["changed"]
    assert addresses(old) == before
    assert addresses(fresh)["wk-1", "bond1.110"] != before["wk-1", "bond1.110"]
    assert "ip route 172.20.0.0/16 192.0.2.1 bond1.110" in (old / "vrf-lite-amber.yml").read_text()


@pytest.mark.parametrize("version", BEFORE_RELEASE_2)
def test_moved_routes_stay_absent_in_the_rendered_policies(tmp_path, version):
    rendered = stored("rendered", version)
    write_tree(tmp_path, rendered["files"])
    assert product.render_folder(tmp_path, {**rendered["variables"], "move_routes": True})["changed"]
    specs = [item.get("spec", {}) for items in documents(tmp_path).values() for item in items]
    # A deleted node's policy stays as it is, and selects nothing.
    specs = [spec for spec in specs if any(node in json.dumps(spec) for node in rendered["variables"]["nodes"])]
    routes = [route for spec in specs for route in spec.get("desiredState", {}).get("routes", {}).get("config", [])]
    assert [route.get("state") for route in routes if route["destination"] == "172.20.0.0/16"] == ["absent"] * 2
    assert len([spec for spec in specs if "172.20.0.0/16" in spec.get("raw", {}).get("rawConfig", "")]) == 2

    again = product.render_folder(tmp_path, rendered["variables"])
    assert not again["changed"]
    assert "static-routes-not-moved" not in [each["code"] for each in again["findings"]]
