"""No value of any shape, under any key, makes a run crash. SHAPES=all tries every pair, in some minutes."""

import copy
import os
import random

import pytest
import yaml
from tables import Site

SAMPLES = yaml.safe_load("""
- host_networks:
    - name: storage
      node_selector: {kubernetes.io/os: linux}
      ethernets: [{name: ens7, mtu: 9000, ipv4: {dhcp: true}}]
      bonds: [{name: bond1, mode: lacp, ports: [ens5, ens6], options: {miimon: 50}}]
      vlans: [{parent: bond1, id: 7, ipv4: {subnet: 192.0.2.0/24, pool: 192.0.2.8/30, nodes: {wk-1: 192.0.2.5}}}]
      routes: [{to: 203.0.113.0/24, via: 192.0.2.1, interface: bond1.7}]
      extra_state: &state
        interfaces:
          - {name: bond1, type: bond, link-aggregation: {mode: 802.3ad, port: [ens5, ens6], options: {min_links: 1}}}
          - {name: bond1.9, type: vlan, state: up, mtu: 1400, vlan: {base-iface: bond1, id: 9}, controller: own}
          - {name: own, type: vrf, vrf: {route-table-id: 200, port: [bond1.9]}}
          - name: br1
            type: linux-bridge
            ipv6: {enabled: true, dhcp: true}
            bridge:
              options: {stp: {enabled: false}}
              port: [{name: ens8, vlan: {mode: trunk, trunk-tags: [{id: 5}, {id-range: {min: 7, max: 9}}]}}]
          - {name: ens7, type: ethernet, ethernet: {sr-iov: {total-vfs: 0}}, ethtool: {feature: {rx-gro: false}}}
        routes: {config: [{destination: 198.18.0.0/24, next-hop-interface: br1, table-id: 100, metric: 5}]}
        route-rules: {config: [{ip-from: 198.18.0.0/24, route-table: 100}]}
        dns-resolver: {config: {server: [192.0.2.53], search: [example.com]}}
        ovn: {bridge-mappings: [{localnet: lab, bridge: br-ex}]}
- module: nncp
  nncps:
    - name: given
      labels: {team: net}
      spec: {nodeSelector: {kubernetes.io/hostname: wk-1}, maxUnavailable: 1, desiredState: *state}
- module: nncp
  name: addressed
  spec:
    nodeSelector: {kubernetes.io/hostname: wk-1}
    desiredState:
      interfaces: [{name: ens5, type: ethernet, ipv4: {enabled: true, address: [{ip: 192.0.2.5, prefix-length: 24}]}}]
      routes: {config: [{destination: 198.18.0.0/24, next-hop-interface: ens5, next-hop-address: 192.0.2.1}]}
- vrf_lite:
    - name: amber
      namespaces: [apps]
      subnets: [{cidr: 10.10.0.0/16, host_prefix: 24}]
      asn: 64512
      receive: [10.0.0.0/8]
      uplinks: &uplinks
        - interface: ens5
          vlan: 110
          ipv4: {subnet: 192.0.2.0/24, pool: [192.0.2.10-192.0.2.20], exclude: [192.0.2.11]}
          peers: [{address: 192.0.2.1, asn: 64513, bfd: {detect_multiplier: 3}, hold_time: 9}]
  batch: [1, 50%]
  accept: [node-not-ready]
- evpn:
    asn: 64512
    fabric_asn: 64513
    vtep: {name: fabric, ipv4: {subnet: 198.18.0.0/24, pool: 198.18.0.0/25}}
    remote_vteps: [198.19.0.0/24]
    uplinks: *uplinks
    networks: [{name: web, namespaces: [web], subnets: [10.30.0.0/24], l2_vni: 30, fabric_ranges: [10.30.0.128/25]}]
- pod_vrfs:
    - {name: red, namespace: cnf, vrf: red, table: 7, cni: {type: macvlan, master: ens5, ipam: {type: static}}}
- module: cudn
  cudns:
    - name: blue
      spec:
        namespaceSelector: {matchLabels: {a: b}, matchExpressions: [{key: c, operator: In, values: [d]}]}
        network: {topology: Layer3, layer3: {role: Primary, subnets: [{cidr: 10.40.0.0/16, hostSubnet: 24}]}}
    - name: green
      spec:
        namespaceSelector: {}
        network: {topology: Localnet, localnet: {role: Secondary, physicalNetworkName: physnet, subnets: [10.4.0.0/24]}}
- module: frr_configuration
  name: peers
  spec:
    nodeSelector: {matchExpressions: [{key: c, operator: NotIn, values: [d]}]}
    bgp:
      bfdProfiles: [{name: fast}]
      routers:
        - asn: 64512
          vrf: blue
          neighbors:
            - {address: 192.0.2.1, asn: 64513, holdTime: 9s, passwordSecret: {name: leaf}}
            - {address: 192.0.2.2, asn: 64513, toReceive: {allowed: {mode: all}}}
- secondary_networks:
    - {name: a, namespaces: [vms], localnet: physnet, vlan: 7, subnets: [10.5.0.0/24], exclude_subnets: [10.5.0.1]}
    - {name: b, namespaces: [vms], bridge: br1, mtu: 1400, node_selector: {kubernetes.io/os: linux}, bridge_marker: no}
""")
SHAPES = [None, True, -1, 1.5, "", "x", "{{ x }}", [], ["x"], [[1]], [{"a": [1]}], {}, {"a": {"b": 1}}, {1: None}]
PAIRS_A_SAMPLE = 40


def places(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        if key != "module":
            yield (*path, key)
            yield from places(item, (*path, key))


def replaced(sample, path, value):
    changed = holder = copy.deepcopy(sample)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return changed


@pytest.mark.parametrize("number", range(len(SAMPLES)))
def test_a_value_of_any_shape_is_planned_or_refused(number):
    sample, site = SAMPLES[number], Site()
    assert site.run(check_mode=True, **sample)["networks"], "the sample itself must get as far as a plan"
    pairs = [(path, value) for path in places(sample) for value in SHAPES]
    if os.environ.get("SHAPES") != "all":
        pairs = random.Random(number).sample(pairs, PAIRS_A_SAMPLE)
    crashes = []
    for path, value in pairs:
        try:
            result = site.run(check_mode=True, **replaced(sample, path, value))
        except Exception as error:  # noqa: BLE001
            crashes.append(f"{path} = {value!r}: {error!r}")
        else:
            assert not result["failed"] or "Fix: " in result["msg"]
    assert crashes == [], "\n".join(crashes)


def test_the_refusal_names_the_place_and_the_shape():
    network = {"name": "storage", "extra_state": {"interfaces": [{"name": ["ens5"], "mtu": 9000}]}}
    naming = ["host_networks[0].extra_state.interfaces[0].name: a list is given where a single value is expected"]
    Site().refuses("invalid-value", host_networks=[network], naming=naming)
