"""The playbook or the power fails between the swap and the confirmation."""

from bonding import ABSENT, ACTIVE_BACKUP, SHORT_TIMEOUT, findings

from guestlab import site

AFTER_THE_SWAP = "the new keyfiles are in place"  # in a progress line


def test_killed_playbook(install):
    node = install(site.static_node())
    guest = node.guest

    # Nobody comes back in time, so the node undoes the change by itself.
    playbook = node.start(ACTIVE_BACKUP, confirm_timeout=SHORT_TIMEOUT)
    playbook.wait_for(lambda: node.boots == 2)
    playbook.kill()
    guest.wait_for_boot(3)
    assert guest.reachable()
    assert (node.boots, guest.files()) == (3, node.first_files)

    # The next run is killed before its reboot, and the one after it finishes the job.
    playbook = node.start(ACTIVE_BACKUP)
    playbook.wait_for(AFTER_THE_SWAP)
    playbook.kill()
    assert guest.reachable()
    assert guest.files() != node.first_files
    assert node.kubelet.node()["spec"]["unschedulable"]
    node.run(ACTIVE_BACKUP)
    assert node.boots == 4
    node.assert_on_bond("active-backup")


def test_power_cut(install):
    node = install(site.static_node())
    guest = node.guest

    # Straight after the swap, and the controller goes too. The files must be on the disk, for the rerun to confirm.
    playbook = node.start(ACTIVE_BACKUP)
    playbook.wait_for(AFTER_THE_SWAP)
    guest.machine.power_off()
    playbook.kill()
    guest.machine.power_on()
    guest.wait_for_boot(2)
    assert guest.reachable()
    node.run(ACTIVE_BACKUP)
    assert node.boots == 2
    node.assert_on_bond("active-backup")
    on_bond = guest.files()

    # In the trial boot, with the playbook waiting. The cables are out meanwhile, so that it cannot confirm first.
    playbook = node.start(ABSENT)
    playbook.wait_for(lambda: node.boots == 3)
    for nic in site.NICS:
        guest.switch.set_link(nic, False)
    guest.wait_for_boot(3)
    guest.machine.power_off()
    for nic in site.NICS:
        guest.switch.set_link(nic, True)
    guest.machine.power_on()
    assert "restarted before the change was finished" in findings(playbook.finish(fails=True))["bond-rolled-back"]
    assert (node.boots, guest.files()) == (4, on_bond)
    node.assert_on_bond("active-backup")
    node.run(ABSENT)
    node.assert_as_installed()
