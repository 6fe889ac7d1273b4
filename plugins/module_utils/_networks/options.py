"""The keys of each kind of network."""

from __future__ import annotations

from dataclasses import replace

from .._nmstate.links.registry import LINK_TYPES
from .._nmstate.links.vlan import VLAN_NAME
from .._schema import specs, values
from .._schema.link_options import ADDRESSES, MTU, NODE_SELECTOR, ROUTE
from .._schema.node_options import STATE
from .._schema.schema import Option
from .pod_vrfs import POD_VRFS
from .single_objects import CUDNS, FRR_CONFIGURATIONS, NNCPS

_ASN = (1, 2**32 - 1)


_BFD = {
    "enabled": Option("bool", "Whether BFD watches the session.", default=True),
    "receive_interval": Option("int", "Milliseconds between packets received.", bounds=(10, 60000)),
    "transmit_interval": Option("int", "Milliseconds between packets sent.", bounds=(10, 60000)),
    "detect_multiplier": Option("int", "Lost packets that end the session.", bounds=(2, 255)),
}

_PEER = {
    "address": Option("str", "The peer's address.", required=True, parse=values.ip),
    "asn": Option("int", "The peer's AS number.", required=True, parse=values.asn, bounds=_ASN),
    "bfd": Option("dict", "True for BFD with FRR's timers, or the timers.", options=_BFD, shorthand="enabled"),
    "password_secret": Option(
        "str", "A kubernetes.io/basic-auth Secret in the frr-k8s namespace.", parse=values.secret_name
    ),
    "hold_time": Option(
        "int", "Seconds, as 9 or 9s. Three keepalives by default.", parse=values.seconds, bounds=(0, 65535)
    ),
    "keepalive_time": Option(
        "int", "Seconds. A third of the hold time by default.", parse=values.seconds, bounds=(0, 21845)
    ),
    "multihop": Option("bool", "The peer is more than one hop away.", default=False),
}

UPLINK = {
    "node_selector": NODE_SELECTOR,
    "interface": Option("str", "A NIC or a bond.", required=True, parse=values.interface_name),
    "vlan": Option("int", "A VLAN id. Without it the interface itself is the uplink.", bounds=(1, 4094)),
    "name": VLAN_NAME,
    "mtu": MTU,
    **ADDRESSES,
    "peers": Option("dict", "The BGP peers on this uplink.", many=True, options=_PEER),
    "routes": Option("dict", "Static routes out of this uplink.", many=True, options=ROUTE),
}

_SUBNET = {
    "cidr": Option("str", "The subnet.", required=True, parse=values.cidr),
    "host_prefix": Option("int", "Layer3 only. The length of each node's share; 24 or 64 by default.", bounds=(1, 127)),
}

_TENANT = {
    "name": Option(
        "str", "The network and its VRF; 15 characters at most.", required=True, parse=values.vrf_network_name
    ),
    "state": STATE,
    "namespaces": Option(
        "str",
        "The namespaces on this network. Missing ones are created; none is ever deleted.",
        many=True,
        required=True,
        parse=values.dns_label,
    ),
    "topology": Option("str", "The network's topology.", default="Layer3", choices=("Layer2", "Layer3")),
    "subnets": Option(
        "dict",
        "The pods' subnets, one for each IP family. Each is a CIDR, or a mapping.",
        many=True,
        required=True,
        options=_SUBNET,
        shorthand="cidr",
    ),
    "mtu": Option("int", "The pods' MTU. OVN-Kubernetes takes 1400 by default.", bounds=(576, 65536)),
}

_VRF_LITE = {
    **_TENANT,
    "asn": Option("int", "The nodes' AS number in this VRF.", required=True, parse=values.asn, bounds=_ASN),
    "receive": Option(
        "str",
        "The word all, or the prefixes to accept from the peers.",
        many=True,
        default=["all"],
        parse=values.prefix_or_all,
    ),
    "uplinks": Option(
        "dict",
        "The links out of the VRF. Several for two leaves, or one a rack.",
        many=True,
        required=True,
        options=UPLINK,
    ),
}

_ROUTE_INTERFACE = Option("str", "The interface that it leaves by.", required=True, parse=values.interface_name)

_HOST_NETWORK = {
    "name": Option("str", "Names the network and its policies.", required=True, parse=values.dns_label),
    "state": STATE,
    "node_selector": NODE_SELECTOR,
    "shared": Option(
        "bool",
        "One policy for all nodes, which new nodes get unaided. Not with static addresses or match.",
        default=False,
    ),
    **{link_type.variable: link_type.option for link_type in LINK_TYPES if link_type.option},
    "routes": Option("dict", "Static routes.", many=True, options={**ROUTE, "interface": _ROUTE_INTERFACE}),
    "extra_state": Option(
        "dict", "More nmstate state, merged over the rest; interfaces merge by name.", parse=specs.spec
    ),
}


SINGLE_OBJECTS = {kind.variable: kind.option for kind in (NNCPS, CUDNS, FRR_CONFIGURATIONS)}

_VNI = (1, 2**24 - 1)
_EVPN_NETWORK = {
    **_TENANT,
    "name": Option("str", "The network's name.", required=True, parse=values.dns_label),
    "topology": replace(_TENANT["topology"], default="Layer2"),
    "l2_vni": Option("int", "The fabric's VNI for the subnet. Layer2 needs it.", bounds=_VNI),
    "l3_vni": Option("int", "The fabric's VNI for the VPC. Layer3 needs it.", bounds=_VNI),
    "l2_route_target": Option("str", "Overrides the formula for l2_vni.", parse=values.route_target),
    "l3_route_target": Option("str", "Overrides the formula for l3_vni.", parse=values.route_target),
    "fabric_ranges": Option(
        "str", "Ranges that the fabric hands out, and the overlay never does.", many=True, parse=values.address_range
    ),
    "fabric_gateway_mac": Option("str", "The fabric's gateway MAC, checked against the overlay's.", parse=values.mac),
    "persistent": Option("bool", "Layer2 only. A VM keeps its address through restarts and migration.", default=True),
}
_EVPN = {
    "state": replace(STATE, description="With absent, the VTEP and the underlay go, once no network is left."),
    "asn": Option("int", "The nodes' AS number in the underlay.", parse=values.asn, bounds=_ASN),
    "fabric_asn": Option("int", "Gives the route targets, as (fabric_asn % 65536):VNI.", parse=values.asn, bounds=_ASN),
    "vtep": Option(
        "dict",
        "A /32 on a dummy interface, on every node. With a name alone and no uplinks, a VTEP that exists.",
        required=True,
        options={"name": Option("str", "The VTEP's name.", required=True, parse=values.dns_label), **ADDRESSES},
        shorthand="name",
    ),
    "remote_vteps": Option(
        "str",
        "The leaves' VTEPs, where outside the VTEP subnet. Nothing else is accepted from the underlay.",
        many=True,
        default=[],
        parse=values.host_or_cidr,
    ),
    "uplinks": Option(
        "dict",
        "The underlay's links and peers, in the default VRF.",
        many=True,
        options={
            **UPLINK,
            "interface": Option(
                "str", "A NIC or a bond. Without it, peers use the node network.", parse=values.interface_name
            ),
        },
    ),
    "peering_labels": Option("dict", "The labels of someone else's underlay FRRConfigurations.", parse=values.labels),
    "networks": Option("dict", "The tenant networks.", many=True, options=_EVPN_NETWORK),
}

NETWORKS = {
    "host_networks": Option("dict", "Bonds, VLANs, MTUs and routes on nodes.", many=True, options=_HOST_NETWORK),
    "vrf_lite": Option("dict", "Tenant networks, each in a VRF with its own uplinks.", many=True, options=_VRF_LITE),
    "evpn": Option("dict", "An EVPN underlay, and the tenant networks that join the fabric over it.", options=_EVPN),
    "pod_vrfs": POD_VRFS.option,
}
