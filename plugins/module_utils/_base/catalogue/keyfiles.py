"""Finding codes: keyfiles and the primary bond."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "reboot-not-allowed": Code(ERROR, "The change needs a reboot.", "Set day2net_allow_reboot: true."),
    "host-is-not-the-node": Code(
        ERROR,
        "An inventory host does not have the address of its Node, so it may be a different machine.",
        "Correct day2net_node_name.",
    ),
    "port-has-no-carrier": Code(
        ERROR, "A port has no carrier.", "Check the cable and the switch, and that the NIC is up."
    ),
    "old-nic-still-claimed": Code(
        ERROR,
        "After the reboot, a policy, VLAN or uplink would still use a NIC that is now a port of the bond.",
        "Remove that policy, VLAN or uplink first, and create it again on the bond afterwards.",
    ),
    "file-owned-by-machine-config": Code(
        ERROR,
        "A MachineConfig owns the file, so changing it would make the node Degraded.",
        "Remove the file from the MachineConfig first.",
    ),
    "br-ex-managed-by-nmstate": Code(
        ERROR,
        "On this node nmstate configures br-ex, so keyfiles cannot change it.",
        'Change it with a policy, as docs/safety-checks.md, "A customised br-ex", describes.',
    ),
    "persistent-br-ex-profile": Code(
        ERROR,
        "A profile for br-ex is saved under /etc, where it competes with the br-ex that each boot builds.",
        "Move the profile out of /etc/NetworkManager/system-connections.",
    ),
    "profile-unreadable": Code(
        ERROR,
        "A NetworkManager profile cannot be read safely.",
        "Correct the file, convert it to a keyfile with `nmcli connection migrate`, or move it out of its folder.",
    ),
    "profile-not-found": Code(
        ERROR,
        "A saved NetworkManager profile that the change needs was not found.",
        "First save the node's addressing as a keyfile in /etc/NetworkManager/system-connections.",
    ),
    "unsupported-uplink": Code(
        ERROR,
        "The uplink of br-ex is not a NIC, a bond, or a VLAN on one of them.",
        "Configure the bond on this node by hand; bond_primary cannot convert it.",
    ),
    "kernel-arguments-win": Code(
        ACCEPTABLE,
        "The node could ignore the new keyfiles, or hang in its initramfs, where it cannot roll itself back.",
        "Accept this code only if the initramfs uses other NICs, or if the kernel arguments create the same bond.",
    ),
    "no-console-password": Code(
        WARNING,
        "If the node is cut off, nobody can log in at its console.",
        "Give the user core a password first, or be ready to edit the boot entry: see docs/troubleshooting.md.",
    ),
    "dhcp-identity-may-change": Code(
        WARNING,
        "The node may get a different DHCP lease on the bond, and would then roll back.",
        "Reserve the node's address by MAC on the DHCP server.",
    ),
    "machine-config-updating": Code(
        ACCEPTABLE,
        "The Machine Config Operator may reboot nodes at the same time.",
        "Wait until `oc get machineconfigpools` shows no pool that is Updating or Degraded, then run the playbook "
        "again.",
    ),
    "etcd-quorum-at-risk": Code(
        ACCEPTABLE,
        "etcd would lose its quorum without the node, or the control plane is not stable yet.",
        "Wait until the other control-plane nodes are Ready and `oc get clusteroperator etcd` is healthy.",
    ),
    "two-node-cluster": Code(
        ACCEPTABLE,
        "In a two-node cluster with fencing, the other node would power this one off.",
        "Convert the node by hand, following your vendor's procedure for rebooting a fenced node.",
    ),
    "health-check-not-paused": Code(
        ACCEPTABLE,
        "A health check could delete or power-cycle the node before it can roll back.",
        "Apply this release's rbac/day2net-bond-primary.yml.",
    ),
    "health-check-still-paused": Code(
        WARNING,
        "A failed run has left health checks paused, so they remediate no node.",
        "Run bond_primary for this node again. That run resumes the health checks once the node is Ready.",
    ),
    "reboot-not-checked": Code(
        ACCEPTABLE,
        "The user may not read an object that shows whether the reboot is safe.",
        "Apply this release's rbac/day2net-bond-primary.yml.",
    ),
    "other-node-unfinished": Code(
        ACCEPTABLE, "Another node is still cordoned for its conversion.", "Run bond_primary for that node first."
    ),
    "pod-would-be-lost": Code(
        ACCEPTABLE,
        "The drain would delete a pod that has no controller to recreate it.",
        "Recreate the pod on another node, or delete it with `oc delete pod`.",
    ),
    "drain-failed": Code(
        ERROR,
        "Some pods could not be evicted. The node is uncordoned and unchanged.",
        "Check the PodDisruptionBudgets of those pods with `oc get pdb -A`.",
    ),
    "bond-rolled-back": Code(
        ERROR,
        "The bond did not work, and the node restored its old keyfiles.",
        "Check the cables, and that the bond's mode matches the switch. Then run bond_primary again.",
    ),
    "earlier-rollback": Code(
        WARNING,
        "The node rolled back the change of an earlier run.",
        "Read the reason with `journalctl -u day2net-guard` on the node.",
    ),
    "bond-not-healthy": Code(
        ACCEPTABLE,
        "A node has the right keyfiles, but its bond is not healthy.",
        "Check the cables and the switch ports, and read /proc/net/bonding on the node.",
    ),
    "node-unreachable": Code(
        ERROR,
        "A node does not answer.",
        "Check the connection that day2net_node_access selects. After a reboot, see docs/troubleshooting.md.",
    ),
    "node-command-failed": Code(
        ERROR,
        "A step failed on the node.",
        "Look for the cause with `journalctl` on the node, fix it, and run the playbook again.",
    ),
    "keyfile-not-read-back": Code(
        ACCEPTABLE,
        "NetworkManager would drop or alter a setting of the keyfile.",
        "Correct that setting. `man nm-settings-keyfile` describes the format.",
    ),
    "keyfile-mode-too-open": Code(
        ERROR, "NetworkManager ignores a keyfile that other users can read.", "Remove mode from the keyfile's entry."
    ),
    "outranked-by-profile": Code(
        ACCEPTABLE,
        "NetworkManager would activate another profile on the NIC.",
        "Remove the other profile, or raise autoconnect-priority in this keyfile.",
    ),
    "outranked-by-profile-matched-on-mac": Code(
        ACCEPTABLE,
        "NetworkManager would activate another profile, which matches the NIC by its MAC.",
        "Remove the other profile, or raise autoconnect-priority in this keyfile.",
    ),
    "no-such-nic": Code(
        ACCEPTABLE,
        "A keyfile is for a NIC that the node lacks.",
        "Correct interface-name or mac-address in the keyfile.",
    ),
    "no-such-controller": Code(
        ACCEPTABLE,
        "A port's controller has no profile and no device.",
        "Add the controller's keyfile to day2net_keyfiles.",
    ),
    "no-rollback-guard": Code(
        ACCEPTABLE,
        "A mistake in this keyfile would cut the node off at its next boot, and nothing would restore the old one.",
        "Use the playbook bond_primary, or have console access to the node ready.",
    ),
}
