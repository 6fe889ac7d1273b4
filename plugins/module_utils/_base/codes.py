"""Every finding code. The codes are public: add to them, never rename one."""

from __future__ import annotations

from typing import NamedTuple

ERROR = "error"
ACCEPTABLE = "acceptable"  # an error that `accept` turns into a warning
WARNING = "warning"


class Code(NamedTuple):
    level: str
    meaning: str
    fix: str


_INPUT = {
    "invalid-value": Code(ERROR, "A value is missing, of the wrong type or out of range.", "Correct the value."),
    "unknown-option": Code(ERROR, "A variable or key is not known.", "Correct its spelling, or remove it."),
    "value-needs-quotes": Code(ERROR, "YAML read a text value as a number or a boolean.", "Quote it."),
    "value-is-a-mask": Code(
        ERROR,
        "A secret's value is the mask that stands for it in output.",
        "Put in the real value, from Ansible Vault.",
    ),
    "nothing-given": Code(WARNING, "No variable describes a network.", "Pass your file, as in -e @network.yml."),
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
        ERROR, "A pool has no address left.", "Widen the pool, or free the addresses of departed nodes by a prune."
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

_CLUSTER = {
    "api-unreachable": Code(
        ERROR, "The API server does not answer.", "Check the connection settings and the network, then run again."
    ),
    "credentials-rejected": Code(
        ERROR, "The API server does not accept the credentials.", "Renew the token or log in, then run again."
    ),
    "missing-permission": Code(
        ACCEPTABLE,
        "The user may not do what the run needs. Accepted, check mode goes on without its dry runs.",
        "Bind the ClusterRole in rbac/day2net.yml to the user; for prepare, rbac/day2net-prepare.yml; "
        "for bond_primary, rbac/day2net-bond-primary.yml.",
    ),
    "write-rejected": Code(ERROR, "The API server refused an object.", "Correct what the message names."),
    "same-cluster-twice": Code(
        ERROR, "Two inventory hosts reach one cluster.", "Give each host its own day2net_connection."
    ),
    "run-in-progress": Code(ERROR, "Another run holds the Lease.", "Let it end, then run again."),
    "run-cancelled": Code(ERROR, "The playbook ended while the module was at work.", "Run again to finish."),
    "run-not-finished": Code(
        ERROR, "A run ended with work left undone.", "Mend what the warnings name, and run again."
    ),
    "operator-missing": Code(ERROR, "An operator's API is not on the cluster.", "Install the operator."),
    "feature-missing": Code(
        ERROR, "A cluster feature is off or too old.", "Switch it on; on OpenShift, by the playbook prepare."
    ),
    "wrong-gateway-mode": Code(
        ERROR,
        "The cluster is in shared gateway mode.",
        "Switch to local gateway mode (routingViaHost). On OpenShift, run the playbook day2net.cluster.prepare.",
    ),
    "forwarding-restricted": Code(
        ACCEPTABLE,
        "Nodes forward on OVN's interfaces alone.",
        "Run the playbook day2net.cluster.prepare, which sets ipForwarding: Global.",
    ),
    "schema-lacks-field": Code(
        ERROR, "The cluster's schema would drop a field in silence.", "Upgrade the cluster; EVPN needs OpenShift 4.22."
    ),
    "cluster-will-roll": Code(WARNING, "A switch restarts network pods on every node.", "Use a maintenance window."),
    "rollout-not-finished": Code(
        ERROR, "The network operator's rollout has stalled.", "Read its conditions, then run prepare again."
    ),
    "not-owned": Code(
        ERROR, "An object of that name belongs to someone else.", "Use another name, or set day2net_adopt: true."
    ),
    "tracked-by-gitops": Code(
        ACCEPTABLE,
        "Argo CD or Flux manages the object.",
        "Change it in Git, by render; or stop the tool from tracking it.",
    ),
    "cannot-be-rendered": Code(ERROR, "A setting needs a cluster.", "Write it out in full, or use apply."),
    "not-exported": Code(WARNING, "The variables cannot express something.", "Keep its manifest, or do without it."),
    "file-not-written": Code(ERROR, "An output file cannot be written.", "Check the path and its permissions."),
    "object-being-deleted": Code(ERROR, "An object of that name is being deleted.", "Let it go, then run again."),
    "object-differs": Code(ERROR, "An object is not as the variables say.", "Run apply."),
    "network-not-in-variables": Code(
        WARNING,
        "This owner made a network that the variables do not name.",
        "Add it to the variables, or remove it with day2net_prune: true.",
    ),
    "prune-everything": Code(
        ACCEPTABLE, "An empty variable would prune every network of its kind.", "Check that the variables were loaded."
    ),
}

_NODES = {
    "selector-matches-nothing": Code(ACCEPTABLE, "A node selector matches no node.", "Correct it, or label the nodes."),
    "node-not-ready": Code(ACCEPTABLE, "A selected node is not Ready. Accepted, it is skipped.", "Repair the node."),
    "no-handler-on-node": Code(
        ACCEPTABLE,
        "No nmstate handler reports from a selected node. Accepted, it is skipped.",
        "Check the nmstate-handler pod there, and the NMState object's nodeSelector and tolerations.",
    ),
    "node-departed": Code(
        WARNING,
        "A node is gone, and its policy keeps its addresses for a replacement of the same name.",
        "If it will not return, run with day2net_prune: true.",
    ),
    "unknown-node": Code(WARNING, "A fixed address is for a node that is not selected.", "Check the node's name."),
    "hostname-label-unusable": Code(
        ERROR, "A node's kubernetes.io/hostname label is missing or shared.", "Give the node a label of its own."
    ),
    "hostname-label-differs": Code(
        ACCEPTABLE,
        "OVN-Kubernetes does not advertise from a node whose hostname label is not its name.",
        "Set the label kubernetes.io/hostname to the node's name.",
    ),
    "interface-missing": Code(ERROR, "An interface is not on a node.", "Correct the name, or narrow the selector."),
    "interface-in-use": Code(ERROR, "An interface already serves something else.", "Free it, or use another."),
    "interface-has-address": Code(
        ACCEPTABLE, "An interface would lose an address that someone else gave it.", "Use another interface."
    ),
    "vlan-in-use": Code(ERROR, "One VLAN id is used twice on one parent.", "Use another VLAN id."),
    "touches-primary-path": Code(
        ERROR,
        "The change touches an interface under the node's own address.",
        "Use a spare NIC or a new VLAN. To bond the primary NIC, use the bond_primary playbook (keyfiles and reboot).",
    ),
    "mtu-out-of-range": Code(ERROR, "An MTU does not fit the device, its parent or its ports.", "Align the MTUs."),
    "bond-option-invalid": Code(ERROR, "A bond option does not suit the mode or the others.", "Correct or remove it."),
    "vrf-owned-by-ovn": Code(
        ERROR, "A policy restates a VRF or a port of OVN's.", "Set controller on the port, with no entry for the VRF."
    ),
    "change-has-riders": Code(
        WARNING, "VLANs, tenants or SR-IOV functions ride on what changes.", "Expect a short break in their traffic."
    ),
    "depends-on-later-policy": Code(
        WARNING,
        "A policy needs an interface from one whose name sorts later, so it fails on a fresh node.",
        "Rename them to sort in dependency order, or run again after adding nodes.",
    ),
    "resolvers-replaced": Code(
        WARNING,
        "Every resolver would be replaced, and a rollback may not restore them.",
        "Keep one that is known to work.",
    ),
    "second-default-route": Code(
        WARNING, "A default route is added beside the node's own.", "Prefer routes to the subnets that you need."
    ),
    "switch-lacks-vlan": Code(WARNING, "By LLDP, a switch port lacks a VLAN.", "Add the VLAN to the switch port."),
    "switch-frame-too-small": Code(
        WARNING, "By LLDP, a switch port takes smaller frames than the MTU needs.", "Raise the switch port's MTU."
    ),
    "capture-not-checked": Code(
        WARNING,
        "Entries that use a capture are neither checked beforehand nor removed.",
        "Name the interfaces instead.",
    ),
    "setting-stays": Code(
        WARNING,
        "A dropped setting stays on the node, as its earlier value is not known.",
        "State the value that you want.",
    ),
    "node-left-selector": Code(
        WARNING,
        "A node keeps the settings of a policy that no longer selects it.",
        "Clean it with a policy of its own.",
    ),
    "node-left-changed": Code(
        WARNING,
        "After a failure, a node has part of the change.",
        "Apply the earlier variables, or the node's spec in the result's previous_state.",
    ),
    "node-left-as-before": Code(
        WARNING, "After a failure, a node reports what it had before.", "None is needed on the node."
    ),
    "policy-conflict": Code(
        ACCEPTABLE, "Someone else's policy sets the same interface.", "Take the interface out of one of the two."
    ),
    "route-not-in-vrf-table": Code(
        ERROR,
        "A route on a VRF port is in another table than the VRF's, or would land there.",
        "Run apply. In a policy of your own, write vrf-name from nmstate 2.2.55, the node's table-id from 2.2.39, "
        "and no table before that.",
    ),
    "route-table-may-go-stale": Code(
        ACCEPTABLE,
        "On nmstate 2.2.39 to 2.2.54 a tenant's route needs a table number, which a reboot can give to another tenant.",
        "Update nmstate to 2.2.55, or have the peers send the route. Otherwise run apply after every reboot.",
    ),
    "route-table-unknown": Code(
        WARNING,
        "Rendered routes of a tenant name no table. From nmstate 2.2.39 they land in the node's main table.",
        "Set day2net_nmstate_version. From nmstate 2.2.39, a route with no table lands in the node's main table.",
    ),
    "vrf-not-yet-on-node": Code(
        ERROR,
        "A node does not report the VRF with OVN's port.",
        "Check the ovnkube-node pod there, and that dynamic UDN allocation is off; then run again.",
    ),
    "policy-failed": Code(ERROR, "A node could not apply its policy.", "Mend what the node reports, then run again."),
    "policy-retried": Code(WARNING, "A policy failed and was tried again.", "Look into the error if it comes back."),
    "policy-not-attempted": Code(
        WARNING, "A node gave way to another node's failure.", "Mend the failed node, then run again."
    ),
    "policy-not-applied": Code(
        ERROR, "A node has not finished with its policy.", "Read the log of the nmstate-handler pod there."
    ),
    "dns-probe-failed": Code(
        ERROR, "Names stopped resolving on a node after the change.", "Correct the resolvers, then run again."
    ),
    "rollout-slot-leaked": Code(
        ACCEPTABLE,
        "Nodes wait for a rollout slot that nobody holds. A one-node policy is recreated as a retry; "
        "a shared one only once this is accepted.",
        "Allow a retry, which recreates the policy; nodes keep their settings meanwhile.",
    ),
    "node-state-differs": Code(ERROR, "A node does not have what its policy says.", "Run apply to repair it."),
    "no-dhcp-lease": Code(ACCEPTABLE, "An interface got no address.", "Check the VLAN and the DHCP server."),
}

_TENANTS = {
    "namespace-not-labelled": Code(
        ERROR,
        "A namespace exists without the primary-network label, which cannot be added later.",
        "Use a new namespace, or delete this one and let the run create it.",
    ),
    "namespace-has-network": Code(
        ERROR, "A namespace would have two primary networks.", "Take it out of one of the networks."
    ),
    "cudn-immutable": Code(
        ERROR,
        "A network's topology, subnets and MTU cannot change.",
        "Restore the value, or move the workloads to a network of another name.",
    ),
    "network-has-no-namespace": Code(
        WARNING, "A network selects no namespace, so no node has it yet.", "Create or label a namespace."
    ),
    "vrf-name-generated": Code(
        WARNING, "A network's VRF gets a generated name.", "For VRF-Lite, use a name of 15 characters at most."
    ),
    "network-not-created": Code(ERROR, "OVN-Kubernetes has not made the network.", "Mend what its condition says."),
    "network-still-in-use": Code(ERROR, "Pods still use the network.", "Stop or move those workloads first."),
    "namespace-held-by-network": Code(
        WARNING, "A namespace cannot finish terminating.", "Remove the network, or take the namespace out of it."
    ),
    "deletion-pending": Code(ERROR, "A deleted object has not gone.", "Check the operator that holds it."),
    "pods-without-uplink": Code(
        WARNING,
        "Tenant pods can land on nodes that have no uplink.",
        "Give those nodes an uplink, or keep the pods off them with a node selector.",
    ),
    "frr-merge-conflict": Code(
        ERROR, "Two FRRConfigurations disagree on one node.", "Make the values agree, or keep the selectors apart."
    ),
    "routes-withdrawn": Code(
        ACCEPTABLE,
        "The edit conflicts with OVN's generated copies, so the routes are withdrawn for a moment.",
        "Run it in a maintenance window.",
    ),
    "peering-changes-at-once": Code(
        WARNING, "A peering edit reaches all its nodes at once.", "Change one leaf at a time where there are two."
    ),
    "secret-missing": Code(
        ERROR,
        "A BGP password secret is missing or of the wrong form.",
        "Create it in the frr-k8s namespace, of type kubernetes.io/basic-auth, with the key password.",
    ),
    "secret-not-checked": Code(
        WARNING,
        "The user may not read a BGP password secret.",
        "Bind the ClusterRole day2net-bgp-secrets in the frr-k8s namespace.",
    ),
    "frr-config-failed": Code(ERROR, "frr-k8s could not load a node's configuration.", "Mend what it reports."),
    "advertisement-not-accepted": Code(
        ERROR, "OVN-Kubernetes has not accepted the RouteAdvertisements.", "Mend what its condition says."
    ),
    "bgp-state-unavailable": Code(
        ACCEPTABLE, "This frr-k8s does not report sessions, so none can be proved.", "Upgrade frr-k8s to 0.0.18."
    ),
    "bgp-session-down": Code(
        ACCEPTABLE,
        "A BGP session is not Established.",
        "Check the VLAN, addresses, ASNs and password on the peer, which must accept the node's connection.",
    ),
    "bfd-down": Code(WARNING, "BGP is up, but BFD is not.", "Switch BFD on at the peer."),
}

_EVPN = {
    "vni-missing": Code(ERROR, "A network lacks a VNI.", "Make the network on the fabric first, and give its VNI."),
    "vni-in-use": Code(ERROR, "A VNI is used twice.", "Get another from the fabric's manager."),
    "second-subnet-in-vpc": Code(
        ERROR, "Two networks have one L3 VNI.", "Use one subnet for each VPC, or leave the second to the fabric alone."
    ),
    "route-target-missing": Code(
        ERROR, "FRR would derive a route target that the fabric may not use.", "Give fabric_asn, or the route target."
    ),
    "gateway-mac-differs": Code(ERROR, "The fabric's gateway MAC is not the overlay's.", "Change it on the fabric."),
    "gateway-mac-unchecked": Code(
        WARNING, "The fabric's gateway MAC must match the overlay's.", "Set it there, and give fabric_gateway_mac."
    ),
    "fabric-range-unusable": Code(
        ERROR, "A fabric range is outside the subnet, or holds an address of the overlay's.", "Correct the range."
    ),
    "ipv6-untested": Code(WARNING, "IPv6 over EVPN has not been tested on the wire.", "Test it before you rely on it."),
    "vtep-ipv6-unsupported": Code(ERROR, "A VTEP is IPv6.", "Use IPv4 VTEPs; tenant subnets may still be IPv6."),
    "vtep-not-accepted": Code(
        ERROR, "OVN-Kubernetes has not accepted the VTEP.", "Every node needs an address, also one that is not Ready."
    ),
    "underlay-missing": Code(
        ERROR, "A network's VTEP or peering does not exist.", "Give vtep.ipv4 and uplinks, or the right peering_labels."
    ),
    "underlay-in-use": Code(ERROR, "Networks still need the underlay.", "Remove those networks first."),
    "underlay-kept": Code(
        WARNING,
        "The VTEP and the underlay are not removed.",
        "To remove them, set state: absent on day2net_evpn itself.",
    ),
    "vrf-table-conflict": Code(
        ERROR, "A pod VRF has two tables, or a table two VRFs.", "Give each VRF of a namespace one table of its own."
    ),
    "not-a-netdevice": Code(ERROR, "A pod VRF's device is driven from user space.", "Use a netdevice resource."),
    "master-missing-on-some-nodes": Code(
        WARNING, "Pods that use the attachment cannot start on some nodes.", "Keep them off those nodes."
    ),
    "master-not-checked": Code(
        WARNING, "No node reports its interfaces.", "Install kubernetes-nmstate, or check by hand."
    ),
    "definition-is-generated": Code(
        ERROR, "An operator generates that definition.", "Use another name, or remove its source in an earlier run."
    ),
    "definition-not-generated": Code(
        WARNING,
        "The network operator has not acted on an entry yet.",
        "Read the conditions of ClusterOperator network.",
    ),
}

_PROBES = {
    "node-access-failed": Code(
        ERROR, "A node could not be reached to run a command.", "Check day2net_node_image and the kubelet, or SSH."
    ),
    "probe-failed": Code(
        ACCEPTABLE, "A probe's command failed, so it proved nothing.", "Run that command on the node."
    ),
    "bond-port-down": Code(ACCEPTABLE, "A bond's port has no carrier.", "Check the cable and the switch port."),
    "lacp-no-partner": Code(
        ACCEPTABLE, "A port of an LACP bond carries nothing.", "Put its switch port in the same LACP port channel."
    ),
    "path-mtu-too-small": Code(
        ACCEPTABLE,
        "Packets of full size do not reach a gateway or peer.",
        "Raise the switch's MTU, or lower the link's.",
    ),
    "gateway-unreachable": Code(
        ACCEPTABLE, "A gateway or peer answers no ping.", "Check the VLAN on the switch, and that it answers ICMP."
    ),
    "peer-sends-no-routes": Code(
        ACCEPTABLE,
        "A BGP session is up and brings no route out of the tenant.",
        "Check the peer's export policy, and receive.",
    ),
    "nothing-advertised": Code(
        ACCEPTABLE, "A node sends its peer no prefix.", "Check the FRRConfigurations that OVN generates for the node."
    ),
    "vrf-has-no-route-out": Code(
        ACCEPTABLE, "A VRF's table has no route by an uplink.", "Check the routes' next hops in show bgp vrf."
    ),
    "vni-not-on-node": Code(ACCEPTABLE, "FRR does not know a network's VNI.", "Check the ovnkube-node pod there."),
    "no-remote-vtep": Code(
        ACCEPTABLE, "No other VTEP offers an L2 VNI.", "Check that the leaves have the VNI and the EVPN family."
    ),
    "route-target-differs": Code(
        ACCEPTABLE,
        "The fabric offers our VNI under another route target.",
        "Change it on the fabric, or remake the network.",
    ),
    "vni-differs": Code(
        ACCEPTABLE,
        "The fabric offers our route target with another VNI.",
        "Change it on the fabric, or remake the network.",
    ),
}

_KEYFILES = {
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
        ERROR, "Keyfiles do not decide this node's br-ex.", "Change the file under /etc/nmstate/openshift instead."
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
        ACCEPTABLE, "Profiles made from kernel arguments can win over keyfiles.", "Remove those kernel arguments."
    ),
    "dhcp-identity-may-change": Code(
        WARNING, "The node may get another lease, and would then roll back.", "Reserve its address by MAC."
    ),
    "machine-config-updating": Code(
        ACCEPTABLE, "The Machine Config Operator may reboot nodes at the same time.", "Let it finish."
    ),
    "etcd-quorum-at-risk": Code(
        ACCEPTABLE, "Rebooting the node would cost etcd its quorum.", "Bring the other control-plane nodes back."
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
        WARNING, "A mistake in this keyfile would cut the node off at its next boot.", "Prefer bond_primary."
    ),
}

GROUPS = {
    "Input": _INPUT,
    "Cluster and run": _CLUSTER,
    "Nodes": _NODES,
    "Tenants and BGP": _TENANTS,
    "EVPN and pod VRFs": _EVPN,
    "Probes": _PROBES,
    "Keyfiles and the primary bond": _KEYFILES,
}
CODES = {name: code for group in GROUPS.values() for name, code in group.items()}
