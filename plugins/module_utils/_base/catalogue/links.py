"""Finding codes: links."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "interface-missing": Code(ERROR, "An interface is not on a node.", "Correct the name, or narrow the selector."),
    "interface-in-use": Code(ERROR, "An interface already serves something else.", "Free it, or use another."),
    "interface-has-address": Code(
        ACCEPTABLE, "An interface would lose an address that someone else gave it.", "Use another interface."
    ),
    "internal-port-deleted": Code(
        ACCEPTABLE,
        "An OVS bridge goes or no longer lists an internal port, so nmstate would delete that port and its addresses.",
        "List the port among the bridge's ports. To delete it, give it as an ovs-interface with state: absent.",
    ),
    "vlan-in-use": Code(ERROR, "One VLAN id is used twice on one parent.", "Use another VLAN id."),
    "mtu-out-of-range": Code(ERROR, "An MTU does not fit the device, its parent or its ports.", "Align the MTUs."),
    "too-many-vfs": Code(
        ERROR, "A NIC cannot have that many SR-IOV functions.", "Use fewer, or raise the limit in the card's firmware."
    ),
    "fights-sriov-operator": Code(
        ACCEPTABLE,
        "The SR-IOV operator would undo a setting, and drain the node each time.",
        "Leave the setting to it, or set externallyManaged: true in its policy.",
    ),
    "sriov-policy-needs-more": Code(
        ACCEPTABLE,
        "A NIC would have fewer functions, or a smaller MTU, than an externally managed SR-IOV policy needs.",
        "Lower or delete the SriovNetworkNodePolicy first.",
    ),
    "sriov-not-checked": Code(
        ACCEPTABLE,
        "The SR-IOV operator's objects could not be listed, so a change may fight it unseen.",
        "Apply this release's rbac/day2net.yml.",
    ),
    "vrf-table-in-use": Code(
        ACCEPTABLE, "A VRF would share its table with routes that are not its own.", "Use another table."
    ),
    "bond-option-invalid": Code(ERROR, "A bond option does not suit the mode or the others.", "Correct or remove it."),
    "vrf-owned-by-ovn": Code(
        ERROR, "A policy restates a VRF or a port of OVN's.", "Set controller on the port, with no entry for the VRF."
    ),
    "switch-lacks-vlan": Code(WARNING, "By LLDP, a switch port lacks a VLAN.", "Add the VLAN to the switch port."),
    "switch-frame-too-small": Code(
        WARNING, "By LLDP, a switch port takes smaller frames than the MTU needs.", "Raise the switch port's MTU."
    ),
    "capture-not-checked": Code(
        ACCEPTABLE,
        "Entries that use a capture are neither checked beforehand nor removed. Only a warning on a rerun.",
        "Name the interfaces instead.",
    ),
    "node-state-differs": Code(
        ERROR, "A node does not have what its policy says.", "Run apply, which repairs the networks in its variables."
    ),
    "setting-not-verified": Code(
        WARNING,
        "A policy states something that a node's state does not show, so its drift would go unseen.",
        "Where it matters, look on the node.",
    ),
    "port-cannot-be-bridged": Code(ACCEPTABLE, "A bridge's port carries no Ethernet frames.", "Route it instead."),
    "bond-mode-under-bridge": Code(
        WARNING, "A bond's mode loses the traffic of VMs behind a bridge.", "Use active-backup, balance-xor or 802.3ad."
    ),
    "bridge-mtu-above-port": Code(
        WARNING, "A bridge's port drops the largest frames that the bridge sends.", "Raise the port's MTU too."
    ),
    "name-left-unmanaged": Code(
        ACCEPTABLE,
        "OpenShift tells NetworkManager to leave an interface of this name alone.",
        "Use another name, such as br-vm.",
    ),
    "mapping-needs-ovs-bridge": Code(
        ACCEPTABLE, "A localnet is mapped to something else than an OVS bridge.", "Map it to an ovs-bridge."
    ),
    "mapped-bridge-needs-patch-ports": Code(
        WARNING,
        "A mapped bridge's policy will fail once OVN has added a patch port.",
        "Write allow-extra-patch-ports: true under bridge.",
    ),
    "vlan-on-filtering-bridge": Code(
        WARNING,
        "A VLAN interface sits on a bridge that will filter its frames out.",
        "Write vlan: {} on each port of the bridge, or put the VLAN on the port.",
    ),
    "no-dhcp-lease": Code(ACCEPTABLE, "An interface got no address.", "Check the VLAN and the DHCP server."),
}
