"""One site with every kind of network: as it is first applied, and after an edit that drops things."""

import copy

WORKER = {"node-role.kubernetes.io/worker": ""}
NODES = {"cp-1": {}, "wk-1": {**WORKER, "rack": "a"}, "wk-2": {**WORKER, "rack": "b"}}


def pool(prefix):
    return {"subnet": f"{prefix}.0/24", "pool": f"{prefix}.10-{prefix}.200"}


def pool6(prefix):
    return {"subnet": f"{prefix}::/64", "pool": f"{prefix}::10-{prefix}::ff"}


def address(ip, prefix=24):
    return {"enabled": True, "address": [{"ip": ip, "prefix-length": prefix}]}


def nic(name, **keys):
    return {"name": name, "type": "ethernet", "state": "up", **keys}


def vlan(parent, tag, **keys):
    return {"name": f"{parent}.{tag}", "type": "vlan", "state": "up", "vlan": {"base-iface": parent, "id": tag}, **keys}


def bond(name, *ports, mode="active-backup", **keys):
    return {"name": name, "type": "bond", "state": "up", "link-aggregation": {"mode": mode, "port": [*ports]}, **keys}


def route(destination, via, interface, **keys):
    return {"destination": destination, "next-hop-address": via, "next-hop-interface": interface, **keys}


def policy(name, *interfaces, selector=WORKER, **state):
    return {"name": name, "spec": {"nodeSelector": selector, "desiredState": {"interfaces": [*interfaces], **state}}}


def changed(base, **keys):
    """A copy with other values. None drops a key."""
    return {key: value for key, value in copy.deepcopy({**base, **keys}).items() if value is not None}


BOND = {"name": "bond1", "mode": "lacp", "ports": ["ens7", "ens8"], "mtu": 9000}
NFS = {"name": "storage.200", "parent": "bond1", "id": 200, "ipv4": pool("10.200.0")}
STORAGE = {
    "name": "storage",
    "node_selector": WORKER,
    "bonds": [{**BOND, "options": {"lacp_rate": "fast", "xmit_hash_policy": "layer3+4"}}],
    "vlans": [
        {**NFS, "ipv6": pool6("2001:db8:200")},
        {"parent": "bond1", "id": 300, "mtu": 1500, "ipv4": {"dhcp": True}},
        {"parent": "bond1", "id": 400},
    ],
    "routes": [
        {"to": "10.201.0.0/16", "via": "10.200.0.1", "interface": "storage.200"},
        {"to": "2001:db8:201::/48", "via": "2001:db8:200::1", "interface": "storage.200", "metric": 200},
    ],
    "extra_state": {
        "interfaces": [{"name": "ens7", "lldp": {"enabled": True}}, {"name": "dummy0", "type": "dummy", "state": "up"}],
        "routes": {"config": [route("10.202.0.0/16", "10.200.0.1", "storage.200", **{"table-id": 200})]},
        "route-rules": {"config": [{"ip-from": "10.200.0.0/24", "route-table": 200, "priority": 900}]},
        "dns-resolver": {"config": {"server": ["10.250.0.2", "10.250.0.3"], "search": ["example.com"]}},
        "ovn": {"bridge-mappings": [{"localnet": "blue", "bridge": "br-ex"}]},
    },
}
_FIXED = {"subnet": "10.210.0.0/24", "nodes": {"wk-1": "10.210.0.21"}}
BACKUP = {"name": "backup", "node_selector": {"rack": "a"}, "vlans": [{"parent": "bond1", "id": 210, "ipv4": _FIXED}]}
RDMA = {
    "name": "rdma",
    "node_selector": {"rack": "b"},
    "ethernets": [{"match": "driver == 'mlx5_core'", "mtu": 9000, "ipv4": pool("10.220.0")}],
    "bonds": [{"name": "bond2", "mode": 1, "match": "driver == 'ice' && !controller"}],
}
JUMBO = {
    "name": "jumbo",
    "node_selector": WORKER,
    "shared": True,
    "ethernets": [{"name": "ens9", "mtu": 9000}],
    "vlans": [{"parent": "ens9", "id": 500, "ipv4": {"dhcp": True}}],
}

PEER = {"address": "192.0.2.1", "asn": 64513}
UPLINK = {"node_selector": WORKER, "interface": "bond1", "vlan": 110, "ipv4": pool("192.0.2"), "peers": [PEER]}
AMBER = {
    "name": "amber",
    "namespaces": ["amber-apps"],
    "subnets": [{"cidr": "10.10.0.0/16", "host_prefix": 25}],
    "asn": 64512,
    "uplinks": [{**UPLINK, "routes": [{"to": "172.20.0.0/16", "via": "192.0.2.1", "metric": 150}]}],
}
_FIRST_LEAF = {
    "node_selector": WORKER,
    "interface": "ens5",
    "vlan": 120,
    "name": "teal-a",
    "ipv4": {**pool("10.120.0"), "exclude": ["10.120.0.10"]},
    "ipv6": pool6("2001:db8:120"),
    "peers": [
        {"address": "10.120.0.1", "asn": 64513, "bfd": True, "hold_time": 9, "password_secret": "leaf"},
        {"address": "2001:db8:120::1", "asn": 64513, "keepalive_time": 5},
    ],
}
_SECOND_LEAF = {
    "node_selector": {"rack": "a"},
    "interface": "ens10",
    "mtu": 9000,
    "ipv4": pool("10.121.0"),
    "ipv6": pool6("2001:db8:121"),
    "peers": [
        {"address": "10.122.0.1", "asn": 64514, "multihop": True, "bfd": {"receive_interval": 200}},
        {"address": "2001:db8:121::1", "asn": 64514},
    ],
    "routes": [{"to": "10.122.0.1/32", "via": "10.121.0.1"}],
}
TEAL = {
    "name": "teal",
    "namespaces": ["teal-apps", "teal-vms"],
    "topology": "Layer2",
    "subnets": ["10.20.0.0/24", "2001:db8:20::/64"],
    "mtu": 1300,
    "asn": 64512,
    "receive": ["0.0.0.0/0", "::/0"],
    "uplinks": [_FIRST_LEAF, _SECOND_LEAF],
}

JADE = {
    "name": "jade",
    "namespaces": ["jade-vms"],
    "subnets": ["10.30.0.0/24"],
    "l2_vni": 10300,
    "l3_vni": 50300,
    "fabric_ranges": ["10.30.0.128-10.30.0.254"],
    "fabric_gateway_mac": "0a:58:0a:1e:00:01",
}
ONYX = {
    "name": "onyx",
    "namespaces": ["onyx-apps"],
    "topology": "Layer3",
    "subnets": ["10.31.0.0/16"],
    "l3_vni": 50301,
    "l3_route_target": "65000:301",
}
LEAF = {"address": "203.0.113.1", "asn": 4200000001}
EVPN = {
    "asn": 64512,
    "fabric_asn": 4200000001,
    "vtep": {"name": "fabric", "ipv4": pool("198.51.100")},
    "remote_vteps": ["198.18.1.0/28", "198.18.2.1"],
    "uplinks": [{"interface": "ens6", "ipv4": pool("203.0.113"), "peers": [LEAF]}],
    "networks": [JADE, ONYX],
}

MACVLAN = {"type": "macvlan", "master": "bond1.400", "ipam": {"type": "static"}}
SIGNALLING = {"name": "signalling", "namespace": "cnf-a", "vrf": "red", "table": 101, "cni": MACVLAN}
MEDIA = {
    "name": "media",
    "namespace": "cnf-a",
    "vrf": "blue",
    "managed_by": "network_operator",
    "cni": {"type": "ipvlan", "master": "ens5", "cniVersion": "0.4.0"},
}

NNCP = {
    **policy("lab-vlans", vlan("ens5", 600), vlan("ens5", 601, mtu=1400)),
    "labels": {"team": "lab"},
    "annotations": {"example.com/ticket": "CHG-1"},
}
CUDN = {
    "name": "slate",
    "spec": {
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "cnf-a"}},
        "network": {"topology": "Layer2", "layer2": {"role": "Secondary", "subnets": ["10.40.0.0/24"]}},
    },
}


def frr_configuration(name="upstream", vrf=None, asn=64512, **neighbor):
    router = {"asn": asn, "neighbors": [{"address": "10.250.0.1", "asn": 64513, **neighbor}]}
    return {"name": name, "spec": {"bgp": {"routers": [changed(router, vrf=vrf)]}}}


# By module, in the order in which they are applied.
APPLIED = {
    "network": {
        "host_networks": [BACKUP, STORAGE, RDMA, JUMBO],
        "vrf_lite": [AMBER, TEAL],
        "evpn": EVPN,
        "pod_vrfs": [SIGNALLING, MEDIA],
    },
    "nncp": {"nncps": [NNCP]},
    "cudn": {"cudns": [CUDN]},
    "frr_configuration": {"frr_configurations": [frr_configuration()]},
}
EDITED = {
    "network": {
        "host_networks": [
            changed(
                STORAGE,
                bonds=[BOND],
                vlans=[changed(NFS, mtu=1500), {"parent": "bond1", "id": 400}],
                routes=[{"to": "10.203.0.0/16", "via": "10.200.0.1", "interface": "storage.200"}],
                extra_state=None,
            ),
            changed(RDMA, ethernets=None, bonds=[{**RDMA["bonds"][0], "mode": "balance-xor"}]),
            changed(JUMBO, node_selector={"rack": "a"}),
        ],
        "vrf_lite": [
            changed(AMBER, uplinks=[changed(UPLINK, peers=[{**PEER, "asn": 64520}])]),
            changed(TEAL, namespaces=["teal-apps"], uplinks=[_FIRST_LEAF]),
        ],
        "evpn": changed(EVPN, networks=[JADE], remote_vteps=["198.18.1.0/28"]),
        "pod_vrfs": [changed(SIGNALLING, table=102)],
        "prune": True,
        "accept": ["routes-withdrawn"],
    },
    "nncp": {"nncps": [policy("lab-vlans", vlan("ens5", 600))]},
    "cudn": {"cudns": [changed(CUDN, labels={"team": "lab"})]},
    "frr_configuration": {"frr_configurations": [frr_configuration(holdTime="30s", keepaliveTime="10s")]},
}
REMOVED = {module: {**EDITED[module], "state": "absent"} for module in reversed(EDITED)}
REMOVED["network"]["evpn"] = changed(EVPN, networks=[JADE], state="absent")

# Each step's variables, and the recorded cluster that it starts from. It ends at the one of its own name.
STEPS = {"applied": (APPLIED, "bare"), "edited": (EDITED, "applied"), "removed": (REMOVED, "edited")}
