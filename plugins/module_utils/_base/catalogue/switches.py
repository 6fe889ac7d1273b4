"""Finding codes: what keeps the playbook fabric from describing a switch."""

from __future__ import annotations

from .code import ACCEPTABLE, ERROR, WARNING, Code

CODES = {
    "port-channel-conflict": Code(
        ERROR,
        "A bond cannot have its port channel: the number is taken, or its switches are no pair.",
        "Set port_channels or pair in day2net_switches.",
    ),
    "peer-switch-unknown": Code(
        ERROR,
        "It is not clear which switch is to have a peer's address.",
        "Name the switch on that peer, as in {address: 192.0.2.1, asn: 64513, switch: leaf-1a}.",
    ),
    "switch-routing-conflict": Code(
        ERROR,
        "A switch would need one VLAN in two VRFs, one subnet on two interfaces, or one listen range twice.",
        "Give each uplink its own VLAN and subnet.",
    ),
    "switch-file-incomplete": Code(
        ACCEPTABLE,
        "A switch needs lines that cannot be written, because a guess could cut a node off.",
        "Add what the message names to day2net_switches, or configure that part by hand.",
    ),
    "switch-lines-withheld": Code(
        WARNING,
        "No file has the lines for a peer or a gateway, because it may be another device than the listed switches.",
        "If it is one of them, set switch on that peer, or configure that part by hand.",
    ),
    "switch-port-unknown": Code(
        WARNING,
        "Neither LLDP nor day2net_switches says where a NIC is cabled to, so no switch's file has its port.",
        "Set lldp: true on the NIC under ethernets and apply that, or name its port in day2net_switches, under ports.",
    ),
    "switch-not-cabled": Code(
        WARNING,
        "An entry of day2net_switches matches no cable or bond of any node.",
        "Use the name that the switch announces by LLDP, which cabling.csv shows, or give the switch ports.",
    ),
    "switch-node-missing": Code(
        WARNING,
        "day2net_switches names a node that the cluster does not have yet. Its ports get the networks that select "
        "the labels which the other workers on its switches share.",
        "Check the name. Run the playbook fabric again once the node has joined.",
    ),
}
