"""Small cases, each with the cluster that it meets. Most are refused, or warned of."""

from typing import NamedTuple

from lab import kube

from . import situations as s
from . import variables as v
from .cluster import SRIOV_POLICY
from .variables import address, bond, changed, nic, pool, pool6, route, vlan


class Case(NamedTuple):
    module: str
    options: dict
    arrangements: tuple
    start: str = "bare"


def network(*arrangements, **options):
    return Case("network", options, arrangements)


def host(*arrangements, **keys):
    return network(*arrangements, host_networks=[{"name": "a", "node_selector": v.WORKER, **keys}])


def _amber(uplink=None, **keys):
    return changed(v.AMBER, **{"uplinks": [changed(v.UPLINK, **{"interface": "ens5", **(uplink or {})})], **keys})


def tenant(*arrangements, uplink=None, **keys):
    return network(*arrangements, vrf_lite=[_amber(uplink, **keys)])


def evpn(*arrangements, **keys):
    return network(*arrangements, evpn=changed(v.EVPN, **{"networks": [v.JADE], **keys}))


def jade(*arrangements, **keys):
    return evpn(*arrangements, networks=[changed(v.JADE, **keys)])


def _pod_vrf(**keys):
    return changed(v.SIGNALLING, **{"cni": {"type": "macvlan", "master": "ens5"}, **keys})


def pod_vrf(*arrangements, **keys):
    return network(*arrangements, pod_vrfs=[_pod_vrf(**keys)])


def nncp(*interfaces, given=(), selector=None, **state):
    return Case("nncp", v.policy("mine", *interfaces, selector=selector or {"rack": "a"}, **state), given)


def applied(case, **options):
    more = {"partial": True} if case.module == "network" else {}
    return case._replace(start="applied", options={**case.options, **more, **options})


def _routes(*entries):
    return {"config": list(entries)}


def _in_amber(*arrangements, **keys):
    link = nic("ens11", controller="amber", ipv4=address("10.1.0.5"))
    return nncp(link, given=arrangements, routes=_routes(route("10.2.0.0/16", "10.1.0.1", "ens11", **keys)))


def _peers(*addresses, **keys):
    return {"peers": [{"address": each, "asn": 64513, **keys} for each in addresses]}


def _fixed(**nodes):
    return {"subnet": "192.0.2.0/24", "nodes": {name.replace("_", "-"): ip for name, ip in nodes.items()}}


def _ens5(**keys):
    return [{"name": "ens5", **keys}]


def _bonds(**keys):
    return [changed(v.BOND, **keys)]


def _lldp(*tlvs):
    return s.link("ens5", {"lldp": {"enabled": True, "neighbors": [[{"type": 5, "system-name": "leaf"}, *tlvs]]}})


_HELD = s.link("ens7", {"ipv4": address("10.77.0.5")})
_IN_BOND = (s.link("bond9", bond("bond9", "ens7", mtu=1500)), s.link("ens7", {"controller": "bond9"}))
_DELETING = {"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}
_UDN = s.add(kube.UDN, "own", "amber-apps", spec=s.PRIMARY_L2)
_THEIRS = {"asn": None, "uplinks": None, "remote_vteps": None, "vtep": "theirs"}

INPUT = {
    "nothing given": network(),
    "misspelt keys": network(vrf_lit=[], host_networks=[{"name": "a", "bond": []}]),
    "wrong types": network(vrf_lite="amber", evpn=[1], patience="soon", prune="perhaps", batch=["0%", -1]),
    "missing keys": network(vrf_lite=[{}], pod_vrfs=[{"name": "a"}], evpn={}),
    "bad names": tenant(name="tenant-blue-production", namespaces=["Apps_1"], uplink={"name": "a-very-long-link-name"}),
    "bad numbers": tenant(asn=0, mtu=10, uplink={"vlan": 5000, **_peers("192.0.2.1", hold_time="long")}),
    "bad addresses": tenant(subnets=["10.10.0.5/16"], receive=["any"], uplink={"ipv4": {"pool": "9-1", "subnet": "x"}}),
    "unquoted values": host(node_selector={"gpu": True, "version": 1.10}, bonds=_bonds(mode="fast", match="a ==")),
    "bad fabric values": jade(l2_route_target="x:y", fabric_gateway_mac="0a:58", fabric_ranges=["10.30.0.9-10.30.0.1"]),
    "as people type": tenant(asn="64512", namespaces="amber-apps", topology="layer3", uplink={"vlan": " 110 "}),
    "unknown accept code": network(host_networks=[], accept=["node-not-redy", "invalid-value"]),
    "one name twice": network(vrf_lite=[_amber(name="jade")], evpn=v.EVPN),
    "empty host network": host(),
    "links twice": host(ethernets=[*_ens5(), *_ens5(), {"mtu": 9000}], bonds=_bonds(ports=["ens7", "ens7"])),
    "shared with an address": host(shared=True, ethernets=_ens5(ipv4=pool("10.1.0"))),
    "addressing": host(
        ethernets=[
            {"name": "ens5", "ipv4": {**pool("10.1.0"), "dhcp": True}, "ipv6": pool("10.2.0")},
            {"name": "ens6", "ipv4": {"pool": "10.3.0.0/28"}, "ipv6": {"subnet": "2001:db8::/64"}, "mtu": 1000},
            {"name": "ens7", "ipv4": {**pool("10.4.0"), "subnet": "10.5.0.0/24", "exclude": "10.6.0.1"}},
        ]
    ),
    "fixed addresses": tenant(
        uplink={
            "ipv4": {**_fixed(a="192.0.2.0", b="192.0.2.5", c="192.0.2.5", d="192.0.2.6"), "exclude": "192.0.2.6"},
        }
    ),
    "uplink routes": tenant(
        uplink={
            "routes": [{"to": "::/0"}, {"to": "10.0.0.0/8", "via": "fe80::1"}, {"to": "0.0.0.0/0", "via": "10.9.9.9"}]
        }
    ),
    "peers off link": tenant(uplink={"vlan": None, "name": "x", **_peers("10.9.9.9", "2001:db8::1", "10.9.9.9")}),
    "multihop without a route": tenant(uplink=_peers("10.9.9.9", multihop=True, hold_time=2)),
    "timers": tenant(uplink=_peers("192.0.2.1", hold_time=9, keepalive_time=30)),
    "subnets": tenant(subnets=["10.10.0.0/24", {"cidr": "10.11.0.0/24", "host_prefix": 31}, "2001:db8::/48"], mtu=1000),
    "host prefixes": tenant(subnets=[{"cidr": "2001:db8::/48", "host_prefix": 80}]),
    "host prefix on Layer2": tenant(topology="Layer2"),
    "no peers": tenant(uplink={"peers": None}),
    "no VNI": jade(l2_vni=None, l3_vni=None, l3_route_target="1:2", fabric_gateway_mac=None),
    "one VNI twice": jade(l3_vni=10300, fabric_gateway_mac="0a:58:00:00:00:01"),
    "no route target": evpn(fabric_asn=None),
    "fabric ranges": jade(fabric_ranges=["10.30.0.0/30", "10.99.0.0/24"], subnets=["10.30.0.0/24", "2001:db8::/64"]),
    "tiny EVPN subnet": jade(subnets=["10.30.0.0/30"]),
    "Layer3 with fabric keys": jade(topology="Layer3", subnets=["10.30.0.0/16"]),
    "underlay without an ASN": evpn(asn=None, vtep={"name": "fabric", "ipv6": pool6("2001:db8:1")}),
    "underlay without uplinks": evpn(uplinks=None),
    "underlay keys without a link": evpn(uplinks=[{"vlan": 5, "peers": [v.LEAF]}], peering_labels={"a": "b"}),
    "underlay absent under a network": evpn(state="absent"),
    "pod VRF keys": pod_vrf(cni={"type": "vrf", "cniVersion": "0.2.0"}, table=254),
    "pod VRF in user space": pod_vrf(device_type="vfio-pci", resource_name="a/b", managed_by="network_operator"),
    "neither name nor list": Case("nncp", {}, ()),
    "no desired state": Case("nncp", {"name": "a", "spec": {"capture": {"a": "b"}}}, ()),
    "long VRF names": Case("frr_configuration", v.frr_configuration(vrf="tenant-blue-production"), ()),
    "a whole manifest": Case("cudn", {"cudns": [kube.CUDN.new("slate", spec=v.CUDN["spec"], status={})]}, ()),
    "a manifest of another kind": Case("cudn", {"cudns": [kube.NNCP.new("slate", spec={"a": 1})]}, ()),
    "a mask for a secret": nncp(nic("ens5", **{"802.1x": {"password": "********"}})),
    "timers with units": tenant(uplink=_peers("192.0.2.1", hold_time="1m30s", keepalive_time="")),
    "bad query": Case("network_info", {"query": "a[["}, ()),
}

PLATFORM = {
    "no nmstate": host(s.without(kube.NNS, kube.NNCE), ethernets=_ens5()),
    "no BGP": tenant(s.without(kube.FRR_CONFIG, kube.RA, kube.CUDN)),
    "no session states": tenant(s.without(kube.BGP_SESSION), s.edit(kube.NAMESPACE, s.FRR, None)),
    "no EVPN": evpn(s.without(kube.VTEP)),
    "no Multus": pod_vrf(s.without(kube.NAD)),
    "no network operator": pod_vrf(s.without(kube.NETWORK_OPERATOR), managed_by="network_operator"),
    "switched off": tenant(
        s.ovn_config(routeAdvertisements="Disabled", gatewayConfig=None),
        s.edit(kube.NETWORK_OPERATOR, "cluster", {"spec": {"additionalRoutingCapabilities": None}}),
    ),
    "prepare": Case("prepare", {"vrf_lite": [_amber()]}, (s.ovn_config(routeAdvertisements=None, gatewayConfig=None),)),
    "expired token": tenant(s.refuse("GET", kube.LEASE, 401, "Unauthorized")),
    "no right to read": tenant(s.forbid("GET", kube.NNS)),
    "no right to write": tenant(s.forbid("PATCH", kube.CUDN)),
    "older schema": evpn(s.refuse("PATCH", kube.CUDN, 500, ".spec.network.evpn: field not declared in schema")),
    "webhook": tenant(s.refuse("PATCH", kube.NNCP, 400, "admission webhook denied the request")),
    "node not ready": tenant(s.not_ready("wk-1"), s.edit(kube.NNS, "wk-2", None)),
    "node skipped": network(s.not_ready("wk-1"), vrf_lite=[_amber()], accept=["node-not-ready"]),
    "hostname labels": tenant(s.labelled(kube.NODE, "wk-", {kube.HOSTNAME: "localhost"})),
    "no node selected": tenant(uplink={"node_selector": {"rakc": "a"}}),
}

LINKS = {
    "missing NIC": host(bonds=_bonds(ports=["ens7", "ens88"]), vlans=[{"parent": "eth9", "id": 5}]),
    "no match": host(ethernets=[{"match": "driver == 'none'"}, {"match": "mtu", "ipv4": pool("10.1.0")}]),
    "primary NIC": host(node_selector=None, ethernets=[{"name": "ens3", "mtu": 9000}]),
    "primary NIC in a bond": host(bonds=_bonds(ports=["ens3"])),
    "default route removed": nncp(routes=_routes({"destination": "0.0.0.0/0", "state": "absent"})),
    "default route moved": nncp(routes=_routes(route("0.0.0.0/0", "10.250.0.9", "br-ex"))),
    "routes in the main table": host(
        ethernets=_ens5(ipv4=pool("10.1.0")),
        routes=[
            {"to": "0.0.0.0/0", "via": "10.1.0.1", "interface": "ens5", "metric": 10},
            {"to": "0.0.0.0/0", "via": "10.1.0.2", "interface": "ens5"},
            {"to": "10.250.0.0/24", "via": "10.1.0.1", "interface": "ens5"},
        ],
    ),
    "gateways": nncp(
        nic("ens5", ipv4=address("10.1.0.5")),
        routes=_routes(
            route("nowhere", "10.1.0.1", "ens5"),
            route("10.2.0.0/16", "2001:db8::1", "ens5"),
            route("10.3.0.0/16", "10.9.9.9", "ens5"),
            route("10.4.0.0/16", "10.1.0.1", "ens6"),
        ),
    ),
    "resolvers": nncp(**{"dns-resolver": {"config": {"server": ["10.9.9.9"]}}}),
    "link subnets": host(ethernets=[*_ens5(ipv4=pool("10.250.1")), {"name": "ens6", "ipv4": pool("172.30.0")}]),
    "small pool": tenant(uplink={"ipv4": {"subnet": "192.0.2.0/24", "pool": "192.0.2.1-192.0.2.2"}}),
    "unlisted nodes": tenant(uplink={"ipv4": _fixed(wk_1="192.0.2.1", wk_9="192.0.2.9")}),
    "address on several nodes": nncp(nic("ens5", ipv4=address("10.1.0.5")), selector=v.WORKER),
    "address of another node": applied(nncp(nic("ens11", ipv4=address("203.0.113.10")))),
    "no host address": nncp(nic("ens5", ipv4=address("10.1.0.0"))),
    "MTU limits": host(
        s.link("ens6", {"min-mtu": 1000}),
        ethernets=[*_ens5(mtu=9800), {"name": "ens6", "mtu": 900}, {"name": "ens7", "mtu": 1400}],
        bonds=_bonds(mtu=9900),
        vlans=[{"parent": "ens9", "id": 5, "mtu": 9000}],
    ),
    "MTU under IPv6": nncp(nic("ens5", mtu=1000, ipv6={"enabled": True})),
    "MTU under a VLAN": applied(network(host_networks=[changed(v.STORAGE, bonds=_bonds(mtu=1500))])),
    "bond options": host(bonds=_bonds(mode="active-backup", options={"lacp_rate": "fast", "primary": "ens5"})),
    "bond option values": host(bonds=_bonds(options={"miimon": "often", "lacp-rat": 1, "arp_interval": 100})),
    "bond without a mode": nncp(bond("bond1", "ens7", mode="quick")),
    "a bond's port moves": applied(network(host_networks=[changed(v.RDMA, bonds=_bonds(ports=["ens2f0"]))])),
    "switch": host(
        _lldp({"type": 127, "ieee-802-1-vlans": [{"vid": 7}]}, {"type": 127, "ieee-802-3-max-frame-size": 1518}),
        ethernets=_ens5(mtu=9000),
        vlans=[{"parent": "ens5", "id": 5}],
    ),
    "port with an address": host(_HELD, bonds=_bonds()),
    "NIC with an address": host(_HELD, ethernets=[{"name": "ens7"}]),
    "port of another bond": host(*_IN_BOND, bonds=_bonds()),
    "address on a port": host(*_IN_BOND, ethernets=[{"name": "ens7", "ipv4": pool("10.1.0")}]),
    "VLAN on a port": tenant(*_IN_BOND, uplink={"interface": "ens7"}),
    "port under a VLAN": host(s.link("ens7.5", vlan("ens7", 5)), bonds=_bonds()),
    "port of two bonds": host(bonds=[v.BOND, changed(v.BOND, name="bond2")]),
    "name of another type": host(bonds=_bonds(name="ens5")),
    "VLAN taken": host(s.link("ens5.5", vlan("ens5", 5)), vlans=[{"name": "mine", "parent": "ens5", "id": 5}]),
    "VLAN name taken": host(s.link("ens5.5", vlan("ens5", 5)), vlans=[{"name": "ens5.5", "parent": "ens6", "id": 6}]),
    "two tenants on one VLAN": network(vrf_lite=[_amber(), _amber(name="teal", namespaces=["teal-apps"])]),
    "another policy": host(s.foreign(kube.NNCP, v.policy("theirs", nic("ens5", mtu=1400))), ethernets=_ens5(mtu=9000)),
    "another mapping": applied(nncp(ovn={"bridge-mappings": [{"localnet": "blue", "bridge": "br-other"}]})),
    "a later policy": nncp(
        vlan("bond9", 5), given=(*_IN_BOND, s.foreign(kube.NNCP, v.policy("z", bond("bond9", "ens7"))))
    ),
    "bond under tenants": applied(network(host_networks=[v.STORAGE]), state="absent"),
    "tenant's VRF": applied(nncp({"name": "amber", "type": "vrf", "vrf": {"port": ["ens11"], "route-table-id": 7}})),
    "OVN's port and tables": nncp(nic("ovn-k8s-mp0"), {"name": "red", "type": "vrf", "vrf": {"route-table-id": 1005}}),
    **{
        f"route with {name} on nmstate {version}": applied(_in_amber(s.nmstate(version), **keys))
        for version in ("2.2.30", "2.2.45", "2.2.60")
        for name, keys in (("no table", {}), ("table-id", {"table-id": 77}), ("vrf-name", {"vrf-name": "amber"}))
    },
    "a secret in a policy": nncp(nic("ens5", **{"802.1x": {"identity": "node", "password": "not-a-secret"}})),
    "a node leaves a policy": applied(
        Case("nncp", v.policy("lab-vlans", vlan("ens5", 600), selector={"rack": "a"}), ())
    ),
    "a pool moves": applied(
        tenant(uplink={"interface": "bond1", "ipv4": {**pool("192.0.2"), "pool": "192.0.2.100-192.0.2.110"}})
    ),
}

TENANTS = {
    "cluster ranges": tenant(subnets=["10.128.0.0/9"]),
    "too few host subnets": tenant(subnets=["10.10.0.0/23"]),
    "namespace without the label": tenant(s.namespace("amber-apps", {})),
    "namespace with a network": tenant(
        s.namespace("amber-apps"), _UDN, s.foreign(kube.CUDN, s.cudn("x", s.PRIMARY_L2))
    ),
    "immutable": applied(network(vrf_lite=[changed(v.AMBER, subnets=["10.11.0.0/16"], mtu=1300)])),
    "topology": applied(network(vrf_lite=[changed(v.AMBER, subnets=["10.11.0.0/16"], topology="Layer2")])),
    "another peer ASN": applied(network(vrf_lite=v.EDITED["network"]["vrf_lite"][:1])),
    "not ours": tenant(*s.BY_HAND),
    "another owner": applied(network(vrf_lite=[v.AMBER]), owner="team-b"),
    "GitOps": applied(
        network(s.labelled(kube.CUDN, "amber", {"argocd.argoproj.io/instance": "a"}), vrf_lite=[v.AMBER])
    ),
    "being deleted": applied(network(s.edit(kube.CUDN, "amber", _DELETING), vrf_lite=[v.AMBER])),
    "pods on it": applied(network(s.pod("amber-apps"), vrf_lite=[v.AMBER]), state="absent"),
    "namespace held": applied(network(s.edit(kube.NAMESPACE, "amber", _DELETING), vrf_lite=[v.AMBER]), state="absent"),
    "pods without an uplink": tenant(uplink={"node_selector": {"rack": "a"}}),
    "not named": applied(network(vrf_lite=[v.AMBER]), partial=False),
    "prune everything": applied(network(vrf_lite=[]), partial=False, prune=True),
    "departed node": applied(network(s.edit(kube.NODE, "wk-2", None), vrf_lite=[v.AMBER])),
    "missing secret": tenant(uplink=_peers("192.0.2.1", password_secret="none")),
    "unreadable secret": tenant(
        s.forbid("GET", kube.SECRET, s.FRR), uplink=_peers("192.0.2.1", password_secret="leaf")
    ),
    "another peering": tenant(s.foreign(kube.FRR_CONFIG, v.frr_configuration(vrf="amber", asn=65000), s.FRR)),
    "against OVN's copies": applied(Case("frr_configuration", v.frr_configuration("x", "amber", 65000), ())),
    "peer on no link": Case("frr_configuration", v.frr_configuration(address="10.9.9.9"), ()),
    "long network name": Case("cudn", s.cudn("tenant-blue-production", s.PRIMARY_L2), ()),
    "VNI of another network": evpn(networks=[v.JADE, changed(v.ONYX, l3_vni=10300)]),
    "second subnet": evpn(networks=[v.JADE, changed(v.ONYX, l3_vni=50300)]),
    "over the VTEPs": jade(subnets=["198.51.100.0/24"], fabric_ranges=None, fabric_gateway_mac=None),
    "VTEPs overlap": evpn(s.add(kube.VTEP, "theirs", spec={"cidrs": ["198.51.0.0/16"]})),
    "no such VTEP": evpn(**_THEIRS),
    "their VTEP not accepted": evpn(*s.THEIR_FABRIC[1:3], **_THEIRS, peering_labels={"fabric": "theirs"}),
    "their peering missing": evpn(s.THEIR_FABRIC[1], **_THEIRS, peering_labels={"fabric": "theirs"}),
    "peer off the node network": evpn(uplinks=[{"peers": [v.LEAF]}]),
    "VTEP renumbered": applied(evpn(vtep={"name": "fabric", "ipv4": pool("198.19.0")})),
    "VTEP removed": applied(evpn(state="absent", networks=None)),
    "underlay kept": applied(evpn(), state="absent"),
    "no master": pod_vrf(cni={"type": "macvlan", "master": "eth9"}),
    "master on some nodes": pod_vrf(cni={"type": "host-device", "device": "ens1f0"}),
    "master not checked": pod_vrf(s.without(kube.NNS)),
    "SR-IOV in user space": pod_vrf(
        s.add(SRIOV_POLICY, "dpdk", "sriov", spec={"resourceName": "fast", "deviceType": "vfio-pci"}),
        cni={"type": "sriov"},
        resource_name="openshift.io/fast",
    ),
    "VRF tables": network(pod_vrfs=[_pod_vrf(), _pod_vrf(name="b", table=None), _pod_vrf(name="c", vrf="blue")]),
    "entry name twice": network(pod_vrfs=[v.MEDIA, changed(v.MEDIA, namespace="cnf-b")]),
    "generated definition": applied(network(pod_vrfs=[changed(v.MEDIA, managed_by=None)])),
    "someone's definition": network(s.add(kube.NAD, "media", "cnf-a", spec={"config": "{}"}), pod_vrfs=[v.MEDIA]),
    "attachment in use": applied(pod_vrf(s.pod("default", "cnf-a/signalling@net1")), state="absent"),
}

REFUSALS = {"input": INPUT, "platform": PLATFORM, "links": LINKS, "tenants": TENANTS}

_ON_THE_BOND = {"interface": "bond1", "vlan": None}
_LONG_PARENT = s.link("enp175s0f1np1", nic("enp175s0f1np1", mtu=1500))
_DYNAMIC = {"ipv4": {"dhcp": True, "auto_gateway": True}, "ipv6": {"autoconf": True, "auto_dns": True}}
_UNTIDY = nic("ens5", mtu="9000", lldp={"enabled": "yes"}, ipv4={"enabled": "true", "dhcp": "no"})
_OVS = {"name": "br-vm", "type": "ovs-bridge", "state": "up", "bridge": {"port": [{"name": "ens5"}]}}
_RED = {"name": "red", "type": "vrf", "state": "up", "vrf": {"port": ["ens6"], "route-table-id": 100}}
_PLAIN_VLAN = changed(v.JUMBO, ethernets=[{"name": "ens9"}], vlans=[{"parent": "ens9", "id": 500}])

# Shapes that the site lacks. Their whole plan is pinned, with its diff.
VARIANTS = {
    "bond-as-uplink": network(
        host_networks=[{"name": "trunk", "node_selector": v.WORKER, "bonds": [v.BOND]}], vrf_lite=[_amber(_ON_THE_BOND)]
    ),
    "long-parent": host(_LONG_PARENT, node_selector={"rack": "a"}, vlans=[{"parent": "enp175s0f1np1", "id": 1234}]),
    "dynamic-addresses": host(shared=True, ethernets=_ens5(**_DYNAMIC)),
    "on-link-route": applied(
        tenant(s.nmstate("2.2.45"), uplink={"interface": "bond1", "routes": [{"to": "172.21.0.0/16"}]}),
    ),
    "peers-on-the-node-network": evpn(
        uplinks=[_peers("10.250.0.1")], vtep={**v.EVPN["vtep"], "name": "a-long-vtep-name"}
    ),
    "neighbour-monitor": host(bonds=_bonds(mode=1, options={"arp_interval": 100, "ns_ip6_target": "2001:db8::1"})),
    "untidy-spec": nncp(_UNTIDY),
    "other-link-types": nncp(_OVS, _RED, {"name": "ens7", "type": "ethernet", "state": "absent"}),
    "dropped-mtu": applied(network(host_networks=[_PLAIN_VLAN])),
    "removal-with-a-node-away": applied(
        network(s.not_ready("wk-1"), host_networks=[v.JUMBO]), state="absent", accept=["node-not-ready"]
    ),
    "uplink-moves": applied(tenant(uplink={"interface": "ens11"})),
    "sr-iov": pod_vrf(cni={"type": "sriov", "vlan": 7}, resource_name="openshift.io/fast"),
}
