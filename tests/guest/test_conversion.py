"""A boot takes a minute, so each test takes one guest through several steps."""

import re
from pathlib import Path

from bonding import ABSENT, ACTIVE_BACKUP, LACP, PORTS, SHORT_TIMEOUT, findings

from guestlab import site
from lab import kube

RECOVERY = Path(__file__).resolve().parents[2] / "docs/troubleshooting.md"
HOOK = """
- name: Note the turn
  ansible.builtin.shell: echo {{ day2net_current_batch.nodes[0] }} $(ls /proc/net/bonding) >> /var/tmp/turns
- name: Ask the site
  ansible.builtin.assert:
    that: site_agrees
"""


def test_static_node_rolls_back_alone_and_then_converts(install):
    """This is the test that CI runs."""
    node = install(site.static_node())
    guest = node.guest
    node.add_pod("web")

    run = node.run(ACTIVE_BACKUP, "--check", "--diff")
    assert "+mode=active-backup" in run.output
    assert run.recap(site.NODE)["changed"] > 0
    assert (node.boots, node.has_pod("web")) == (1, True)
    node.assert_as_installed()

    guest.switch.configure("suspend")
    run = node.run(LACP, confirm_timeout=SHORT_TIMEOUT, fails=True)
    # The guard's own reason: the playbook never reached the node in its trial boot.
    assert f"not confirmed within {SHORT_TIMEOUT} s" in findings(run)["bond-rolled-back"]
    assert guest.switch.ever_suspended == set(PORTS)
    assert (node.boots, node.has_pod("web")) == (3, False)
    node.assert_as_installed()

    guest.switch.configure(two_leaves=True)
    assert "confirmed" in node.run(ACTIVE_BACKUP).output
    assert node.boots == 4
    node.assert_on_bond("active-backup")
    node.assert_rerun_changes_nothing(ACTIVE_BACKUP)

    for port in PORTS:
        guest.set_cable(port, False)
        kube.until(guest.reachable, f"the node to answer without {port}", 120)
        assert node.bond()["active_slave"] != port
        guest.set_cable(port, True)


def test_dhcp_node_converts_changes_its_bond_and_returns(install, tmp_path):
    node = install(site.dhcp_node())
    guest = node.guest
    hook = tmp_path / "hook.yml"
    hook.write_text(HOOK)
    hooks = {"day2net_before_batch": str(hook), "day2net_after_batch": str(hook)}

    refused = node.run(ACTIVE_BACKUP, hooks={**hooks, "site_agrees": False}, fails=True)
    assert "Ask the site" in findings(refused)["hook-failed"]
    node.assert_as_installed()
    node.run(ACTIVE_BACKUP, hooks={**hooks, "site_agrees": True})
    node.assert_on_bond("active-backup")
    assert guest.run("cat /var/tmp/turns").splitlines() == [site.NODE, site.NODE, f"{site.NODE} bond0"]
    assert guest.run(f"cat {site.DEFAULT_BRIDGE}") == "bond0"
    node.assert_rerun_changes_nothing(ACTIVE_BACKUP)

    guest.switch.configure("partner")
    other_ports = ["enp1s0", "enp3s0"]
    node.run({**LACP, "ports": other_ports})
    node.assert_on_bond("802.3ad", other_ports)
    assert (node.bond()["ad_info"]["num_ports"], node.bond()["ad_lacp_rate"]) == (2, "fast")

    node.run(ABSENT)
    node.assert_as_installed()
    node.assert_rerun_changes_nothing(ABSENT)
    assert node.boots == 4


def test_tagged_dual_stack_node_converts_and_the_manual_restores_its_files(install):
    node = install(site.tagged_node(), tagged=True)
    guest = node.guest

    assert "Neither core nor root has a password" in node.run(ACTIVE_BACKUP).output
    assert node.boots == 2
    node.assert_on_bond("active-backup")
    network = guest.network()
    assert network["links"][f"bond0.{site.VLAN}"]["link"] == "bond0"
    assert f"{site.PRIMARY}.{site.VLAN}" not in network["links"]
    assert {site.GATEWAY, site.GATEWAY_V6} <= {route.get("gateway") for route in network["routes"]}
    node.assert_rerun_changes_nothing(ACTIVE_BACKUP)

    active = node.bond()["active_slave"]
    guest.set_cable(active, False)
    for address in (site.ADDRESS, site.ADDRESS_V6):
        kube.until(lambda address=address: guest.reachable(address), f"{address} to answer without {active}", 120)

    # All of the way back by hand but its last line, which relabels and reboots.
    guest.run(re.search(r"^cd /var/lib/day2net.*?(?=^restorecon)", RECOVERY.read_text(), re.MULTILINE | re.DOTALL)[0])
    assert guest.files() == node.first_files


def test_lacp_without_a_partner_is_rolled_back_though_the_node_answers(install):
    node = install(site.static_node())

    run = node.run(LACP, patience=60, fails=True)

    assert "no LACP partner" in findings(run)["bond-rolled-back"]
    assert node.boots == 3
    node.assert_as_installed()
