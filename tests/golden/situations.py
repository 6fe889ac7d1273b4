"""Changes to a recorded cluster: drift, faults, and other people's objects."""

from lab import kube

from .cluster import merged
from .variables import CUDN, PEER, WORKER, address, bond, changed, frr_configuration, nic, policy, route, vlan

FRR = "openshift-frr-k8s"
PRIMARY = {"k8s.ovn.org/primary-user-defined-network": ""}
PRIMARY_L2 = {"topology": "Layer2", "layer2": {"role": "Primary", "subnets": ["10.50.0.0/24"]}}


def link(name, patch, node="wk-1"):
    return lambda cluster: cluster.edit_link(node, name, patch)


def edit(kind, prefix, patch):
    return lambda cluster: cluster.edit(kind, prefix, patch)


def add(kind, *names, **fields):
    return lambda cluster: cluster.add(kind, *names, **fields)


def foreign(kind, entry, namespace="", **fields):
    return add(kind, entry["name"], namespace, spec=entry["spec"], **fields)


def without(*kinds):
    return lambda cluster: [cluster.objects.pop(kind) for kind in kinds]


def refuse(method, kind, status, message):
    return lambda cluster: cluster.refusals.update({(method, kind): (status, message)})


def forbid(method, kind, *namespace):
    message = f'{kind.plural} is forbidden: User "planner" cannot {method.lower()} them'
    return lambda cluster: cluster.refusals.update({(method, kind, *namespace): (403, message)})


def node_state(patch):
    return edit(kube.NNS, "wk-1", {"status": {"currentState": patch}})


def nmstate(version):
    return edit(kube.NNS, "", {"status": {"handlerNmstateVersion": version}})


def labelled(kind, prefix, labels):
    return edit(kind, prefix, {"metadata": {"labels": labels}})


def namespace(name, labels=PRIMARY):
    return add(kube.NAMESPACE, name, labels={"kubernetes.io/metadata.name": name, **labels})


def pod(home, networks=""):
    annotations = {"k8s.v1.cni.cncf.io/networks": networks}
    return add(kube.POD, "web", home, annotations=annotations, spec={"nodeName": "wk-1"}, status={"phase": "Running"})


def ovn_config(**patch):
    return edit(kube.NETWORK_OPERATOR, "cluster", {"spec": {"defaultNetwork": {"ovnKubernetesConfig": patch}}})


def twin(node, name):
    def arrange(cluster):
        for kind in (kube.NODE, kube.NNS):
            metadata = {"name": name, "labels": {kube.HOSTNAME: name}}
            cluster.objects[kind]["", name] = merged(cluster.objects[kind]["", node], {"metadata": metadata})

    return arrange


def not_ready(node):
    return edit(kube.NODE, node, {"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}})


def condition(kind, name, condition_type, reason):
    entry = {"type": condition_type, "status": "False", "reason": reason, "message": f"the operator says {reason}"}
    return edit(kind, name, {"status": {"conditions": [entry]}})


def enactments(node, condition_type, message=""):
    entry = {"type": condition_type, "status": "True", "message": message}
    return edit(kube.NNCE, f"{node}.", {"status": {"conditions": [entry]}})


def sessions(node, **status):
    def arrange(cluster):
        for session in cluster.objects[kube.BGP_SESSION].values():
            if session["status"]["node"] == node:
                session["status"].update(status)

    return arrange


def routes(destination, patch):
    """Merges `patch` into wk-1's routes to a destination. None drops them."""

    def arrange(cluster):
        for listed in cluster.state("wk-1")["routes"].values():
            kept = [entry for entry in listed if patch or entry["destination"] != destination]
            listed[:] = [merged(entry, patch) if entry["destination"] == destination else entry for entry in kept]

    return arrange


def cudn(name, network, home="amber-apps"):
    selector = {"matchLabels": {"kubernetes.io/metadata.name": home}}
    return changed(CUDN, name=name, spec={"namespaceSelector": selector, "network": network})


def advertisement(name, labels, **spec):
    selector = {"clusterUserDefinedNetworkSelector": {"networkSelector": {"matchLabels": labels}}}
    selectors = [{"networkSelectionType": "ClusterUserDefinedNetworks", **selector}]
    return add(kube.RA, name, spec={"networkSelectors": selectors, "frrConfigurationSelector": {}, **spec})


def _uplink_by_hand(node, ip):
    entry = vlan("ens5", 110, controller="amber", ipv4=address(ip), description="to the leaf")
    state = {"routes": {"config": [route("172.20.0.0/16", "192.0.2.1", "ens5.110")]}}
    return foreign(kube.NNCP, policy(f"uplink-{node}", entry, selector={kube.HOSTNAME: node}, **state))


_AMBER = {"topology": "Layer3", "layer3": {"role": "Primary", "subnets": [{"cidr": "10.10.0.0/16", "hostSubnet": 24}]}}
_NEIGHBOR = {**PEER, "toReceive": {"allowed": {"mode": "all"}}}
_PEERING = frr_configuration("leaf", vrf="amber", **_NEIGHBOR)
_STORAGE = policy(
    "storage",
    nic("ens7", mtu=9000),
    bond("bond1", "ens7", "ens8", ipv4={"enabled": True, "dhcp": True}),
    vlan("bond1", 200, ipv6={"enabled": True, "autoconf": True}, mtu=1500),
    nic("ens9", mtu=9000),
    {"name": "dummy0", "type": "dummy", "state": "up"},
    **{"dns-resolver": {"config": {"server": ["10.250.0.2"]}}},
)
_CHAIN = (
    '{"cniVersion": "1.0.0", "plugins": [{"type": "macvlan", "master": "ens5"}, {"type": "vrf", "vrfname": "red"}]}'
)

# A site that was set up without the collection.
BY_HAND = [
    namespace("amber-apps"),
    foreign(kube.CUDN, cudn("amber", _AMBER), labels={"advertise": "yes"}),
    advertisement("tenants", {"advertise": "yes"}, targetVRF="auto"),
    _uplink_by_hand("wk-1", "192.0.2.31"),
    _uplink_by_hand("wk-2", "192.0.2.32"),
    add(kube.FRR_CONFIG, "leaf", FRR, spec={**_PEERING["spec"], "nodeSelector": {"matchLabels": WORKER}}),
    foreign(kube.NNCP, _STORAGE),
    add(kube.NAD, "red", "default", spec={"config": _CHAIN}),
    add(kube.NAD, "plain", "default", spec={"config": '{"type": "bridge"}'}),
]

_TWO_ADDRESSES = {"enabled": True, "address": [*address("10.61.0.5")["address"], *address("10.62.0.5")["address"]]}
_ODD_LINKS = policy(
    "odd",
    nic("ens10", **{"802.1x": {"identity": "node", "password": "not-a-secret"}}),
    nic("ens11", ipv4=_TWO_ADDRESSES),
    bond("bond3", "ens6", controller="amber", ipv4={"enabled": True, "dhcp": True}),
    {"name": "amber", "type": "vrf", "vrf": {"port": ["bond3"]}},
)
_ODD_PEERING = frr_configuration("odd", "amber", 64999, address="10.60.0.1", port=1790, holdTime="1m30s")

# The same, with what the variables cannot say.
ODD = [
    *BY_HAND,
    foreign(kube.NNCP, _ODD_LINKS),
    add(kube.FRR_CONFIG, "odd", FRR, spec={**_ODD_PEERING["spec"], "raw": {"rawConfig": "! nothing"}}),
    foreign(kube.FRR_CONFIG, frr_configuration("unlinked", "amber", address="2001:db8:60::1"), FRR),
    edit(kube.CUDN, "amber", {"spec": {"network": {"layer3": {"joinSubnets": ["100.70.0.0/16"]}}}}),
]

_JADE = {**PRIMARY_L2, "transport": "EVPN", "evpn": {"vtep": "theirs", "macVRF": {"vni": 7, "routeTarget": "1:7"}}}
THEIR_FABRIC = [
    namespace("jade-vms"),
    add(kube.VTEP, "theirs", spec={"cidrs": ["198.18.0.0/24"], "mode": "Unmanaged"}),
    foreign(kube.FRR_CONFIG, frr_configuration("theirs"), FRR, labels={"fabric": "theirs"}),
    foreign(kube.CUDN, cudn("jade", _JADE, "jade-vms"), labels={"evpn": "yes"}),
    advertisement(
        "jade", {"evpn": "yes"}, targetVRF="auto", frrConfigurationSelector={"matchLabels": {"fabric": "theirs"}}
    ),
]

_MALFORMED = {"type": "Failing", "status": "True", "message": "InvalidArgument: unknown field `speeed`"}

# Each is laid over the applied site.
DRIFT = {
    "links": [
        link("bond1.400", None),
        link("ens9", {"mtu": 1500}),
        link("bond1.210", {"state": "down", "vlan": {"id": 211, "base-iface": "ens12"}}),
        link("bond1", {"link-aggregation": {"port": ["ens7"], "options": {"lacp_rate": "slow"}}}),
        link("bond2", {"link-aggregation": {"mode": "balance-rr"}}, "wk-2"),
        link("bond1.110", {"controller": None}, "wk-2"),
    ],
    "addresses": [
        link("storage.200", {"ipv4": address("10.200.0.99"), "ipv6": {"dhcp": True}}),
        link("bond1.300", {"ipv4": {"address": []}}),
        link("ens9.500", {"ipv4": {"dhcp": False}}, "wk-2"),
    ],
    "sections": [
        routes("10.201.0.0/16", None),
        routes("10.202.0.0/16", {"table-id": 254}),
        node_state({"ovn": None, "dns-resolver": {"config": {"server": []}, "running": {"server": ["10.9.9.9"]}}}),
    ],
    "handlers": [
        enactments("wk-1", "Failing", "a long log\nVerificationError: <b>bond1</b> has no port ens8"),
        enactments("wk-2", "Aborted"),
        enactments("cp-1", "Progressing"),
    ],
    "slots": [
        enactments("wk-1", "Pending"),
        edit(kube.NNCP, "", {"status": {"unavailableNodeCount": 1}}),
        edit(kube.NNCE, "cp-1.", None),
        edit(kube.NNCE, "wk-2.day2net-20-rdma", {"status": {"conditions": [_MALFORMED]}}),
    ],
    "routing": [
        sessions("wk-1", bgpStatus="Active"),
        sessions("wk-2", bfdStatus="Down"),
        condition(kube.RA, "day2net-amber", "Accepted", "ConfigurationError"),
        condition(kube.CUDN, "teal", "NetworkCreated", "SyncError"),
        condition(kube.VTEP, "fabric", "Accepted", "AllocationFailed"),
        link("amber", None, "wk-2"),
        edit(kube.FRR_STATE, "wk-1", {"status": {"lastReloadResult": "line 12: unknown command"}}),
    ],
    "objects": [
        edit(kube.RA, "day2net-teal", None),
        edit(kube.NAD, "media", None),
        edit(kube.NAD, "signalling", {"spec": {"config": "{}"}}),
        edit(kube.NNCP, "day2net-20-jumbo", {"spec": {"maxUnavailable": 3}}),
    ],
    "nodes": [not_ready("wk-1"), edit(kube.NODE, "wk-2", None), edit(kube.NNS, "cp-1", None)],
}
