"""Finding codes: keyfiles and the primary bond."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "reboot-not-allowed": Code(ERROR, "The change needs a reboot.", "Set day2net_allow_reboot: true."),
    "host-is-not-the-node": Code(
        ERROR, "A host does not have the address of the Node that it is named as.", "Correct day2net_node_name."
    ),
    "port-has-no-carrier": Code(
        ERROR, "A port has no carrier.", "Check the cable and the switch, and that the NIC is up."
    ),
    "old-nic-still-claimed": Code(
        ERROR,
        "A policy, VLAN or uplink would claim a port after the reboot.",
        "Remove it, and make it again on the bond.",
    ),
    "file-owned-by-machine-config": Code(
        ERROR, "Changing the file would degrade the node.", "Take the file out of the MachineConfig first."
    ),
    "br-ex-managed-by-nmstate": Code(
        ERROR,
        "Keyfiles do not decide this node's br-ex.",
        'Change it with a policy, as docs/safety-checks.md, "A customised br-ex", describes.',
    ),
    "persistent-br-ex-profile": Code(
        ERROR, "A profile for br-ex is saved under /etc.", "Move it out of the folder: each boot builds br-ex afresh."
    ),
    "profile-unreadable": Code(
        ERROR, "A profile cannot be read safely.", "Correct it, migrate it to a keyfile, or move it out of the folder."
    ),
    "profile-not-found": Code(ERROR, "No saved profile was found.", "Put the node's addressing in a keyfile first."),
    "unsupported-uplink": Code(ERROR, "br-ex is not on a NIC, a bond, or a VLAN on one.", "Convert this node by hand."),
    "kernel-arguments-win": Code(
        ACCEPTABLE,
        "The node could ignore the new keyfiles, or hang in its initramfs, where no guard runs.",
        "Accept this only if the initramfs uses other NICs, or its kernel arguments make the same bond.",
    ),
    "no-console-password": Code(
        WARNING,
        "If the node is cut off, nobody can log in at its console.",
        "Give core a password first, or be ready to edit the boot entry: see Console recovery in the manual.",
    ),
    "dhcp-identity-may-change": Code(
        WARNING, "The node may get another lease, and would then roll back.", "Reserve its address by MAC."
    ),
    "machine-config-updating": Code(
        ACCEPTABLE, "The Machine Config Operator may reboot nodes at the same time.", "Let it finish."
    ),
    "etcd-quorum-at-risk": Code(
        ACCEPTABLE,
        "etcd would lose its quorum without the node, or the control plane has not settled.",
        "Bring the other control-plane nodes back.",
    ),
    "two-node-cluster": Code(
        ACCEPTABLE,
        "In a two-node cluster with fencing, the other node would power this one off.",
        "Convert it by hand, by your vendor's procedure for rebooting a fenced node.",
    ),
    "health-check-not-paused": Code(
        ACCEPTABLE,
        "A health check could delete or power-cycle the node before it can roll back.",
        "Apply this release's rbac/day2net-bond-primary.yml.",
    ),
    "health-check-still-paused": Code(
        WARNING,
        "A run that failed has left health checks paused, so they mend no node.",
        "Run bond_primary for this node again, which resumes them once the node is back.",
    ),
    "reboot-not-checked": Code(
        ACCEPTABLE,
        "Something that bears on the reboot could not be read.",
        "Apply this release's rbac/day2net-bond-primary.yml.",
    ),
    "other-node-unfinished": Code(
        ACCEPTABLE, "Another node is still cordoned for its conversion.", "Run bond_primary for that node first."
    ),
    "pod-would-be-lost": Code(ACCEPTABLE, "The drain would delete a pod that has no controller.", "Move or delete it."),
    "drain-failed": Code(
        ERROR, "Pods did not leave; the node is uncordoned and unchanged.", "Check their PodDisruptionBudgets."
    ),
    "bond-rolled-back": Code(
        ERROR,
        "The node returned to its old files.",
        "Check the mode against the switch, and the cables; then run again.",
    ),
    "earlier-rollback": Code(WARNING, "An earlier run's change was undone.", "Read journalctl -u day2net-guard."),
    "bond-not-healthy": Code(ACCEPTABLE, "A finished node's bond is not as it should be.", "Check cables and switch."),
    "node-unreachable": Code(
        ERROR, "A node does not answer.", "Check the connection. After a reboot, see Console recovery in the manual."
    ),
    "node-command-failed": Code(ERROR, "A step failed on the node.", "Mend what the message names, then run again."),
    "keyfile-not-read-back": Code(ACCEPTABLE, "NetworkManager would drop or alter a setting.", "Correct that setting."),
    "keyfile-mode-too-open": Code(ERROR, "NetworkManager ignores a keyfile that others can read.", "Leave mode out."),
    "outranked-by-profile": Code(
        ACCEPTABLE, "Another profile would take the NIC.", "Remove that one, or raise autoconnect-priority."
    ),
    "outranked-by-profile-matched-on-mac": Code(
        ACCEPTABLE,
        "A profile that names the NIC by its MAC would take it.",
        "Remove that one, or raise autoconnect-priority.",
    ),
    "no-such-nic": Code(ACCEPTABLE, "A keyfile is for a NIC that the node lacks.", "Correct the name or the MAC."),
    "no-such-controller": Code(ACCEPTABLE, "A port's controller has no profile and no device.", "Add its keyfile."),
    "no-rollback-guard": Code(
        ACCEPTABLE,
        "A mistake in this keyfile would cut the node off at its next boot, and nothing would restore the old one.",
        "Use the playbook bond_primary, or have console access to the node ready.",
    ),
}
