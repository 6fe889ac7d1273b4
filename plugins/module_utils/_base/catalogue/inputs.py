"""Finding codes: input."""

from __future__ import annotations

from .code import ERROR, WARNING, Code

CODES = {
    "invalid-value": Code(ERROR, "A value is missing, of the wrong type or out of range.", "Correct the value."),
    "unknown-option": Code(ERROR, "A variable or key is not known.", "Correct its spelling, or remove it."),
    "value-needs-quotes": Code(ERROR, "YAML read a text value as a number or a boolean.", "Quote it."),
    "value-is-a-mask": Code(
        ERROR,
        "A secret's value is the mask that stands for it in output.",
        "Put in the real value, from Ansible Vault.",
    ),
    "nothing-given": Code(WARNING, "No variable describes a network.", "Pass your file, as in -e @network.yml."),
    "variables-file-not-read": Code(
        ERROR, "A file was given to -e without the @, so Ansible did not read it.", "Write it as -e @network.yml."
    ),
    "removal-not-named": Code(
        ERROR,
        "The variables name several networks, and remove was not told which of them to remove.",
        "Name them, as in -e day2net_remove=NAME. To remove every one, give -e day2net_remove=all.",
    ),
    "nothing-to-remove": Code(
        WARNING,
        "A network to remove is not on the cluster.",
        "Correct the name, unless the network is gone already.",
    ),
    "manifests-kept": Code(
        WARNING,
        "The folder has a network of a kind that the variables do not list, and its file stays as it is.",
        "Pass the file that has the variable. To drop the network, give its kind's list without it, even an empty one.",
    ),
    "duplicate-name": Code(ERROR, "Two entries have one name.", "Rename or merge them."),
    "unknown-accept-code": Code(
        WARNING, "`accept` names a code that does not exist or cannot be accepted.", "Remove it from day2net_accept."
    ),
    "interface-name-too-long": Code(ERROR, "An interface name has more than 15 characters.", "Use a shorter name."),
    "vrf-name-not-predictable": Code(
        ERROR,
        "OVN-Kubernetes would not name the VRF after the network.",
        "Use a name of 15 characters at most, other than `default`.",
    ),
    "subnet-overlap": Code(ERROR, "A subnet overlaps a range that is in use.", "Choose another subnet."),
    "too-few-host-subnets": Code(
        ERROR, "A Layer3 subnet cannot give each node a share.", "Use a larger subnet or a longer host_prefix."
    ),
    "pool-exhausted": Code(
        ERROR,
        "A pool has no address left.",
        "Widen the pool, or free the addresses of deleted nodes with day2net_forget.",
    ),
    "node-has-no-address": Code(
        ERROR, "A selected node has no fixed address and there is no pool.", "List it under nodes, or add a pool."
    ),
    "address-in-use": Code(ERROR, "One address would be held twice.", "Give each node and interface its own address."),
    "address-not-usable": Code(
        ERROR, "An address is outside its subnet, or is not a host's.", "Use a free host address of the subnet."
    ),
    "address-outside-pool": Code(
        WARNING, "A node keeps an address that is not in the pool.", "To renumber the node, exclude the address."
    ),
    "gateway-not-on-link": Code(
        ERROR, "A route's next hop is outside the interface's subnet.", "Use a next hop in that subnet."
    ),
    "ebgp-peer-not-on-link": Code(
        ERROR,
        "A BGP peer is outside the uplink's subnet.",
        "Correct the peer or the subnet, or set multihop: true (ebgpMultiHop) and add a route to the peer.",
    ),
    "peer-without-route": Code(
        WARNING, "No static route leads to a multihop peer.", "Add a route to the peer under the uplink's routes."
    ),
    "peer-family-mismatch": Code(
        ERROR, "The peers and the subnets differ in IP family.", "Give one peer for each IP family of the network."
    ),
}
