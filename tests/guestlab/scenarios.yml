---
# What `make capture-nmstate` applies. Each scenario starts from a node with four free NICs, ens5 to ens8.
# `vrfs` are made beforehand as OVN makes them, each with its table. `dhcp_server` answers on ens5.
# `steps` are desired states. They run on the newest nmstate alone, unless `every_version` is set.
bond:
  steps:
    - interfaces:
        - &ens7 {name: ens7, type: ethernet, state: up, mtu: 9000}
        - &ens8 {name: ens8, type: ethernet, state: up, mtu: 9000}
        - &bond
          name: bond1
          type: bond
          state: up
          mtu: 9000
          ipv4: &none {enabled: false}
          ipv6: *none
          link-aggregation:
            mode: 802.3ad
            options: {miimon: 100, lacp_rate: fast, xmit_hash_policy: layer3+4}
            port: [ens7, ens8]
    # An option that is left out, in the same mode
    - interfaces:
        - {<<: *bond, link-aggregation: {mode: 802.3ad, options: {miimon: 200}, port: [ens7, ens8]}}
    - interfaces:
        - {<<: *bond, link-aggregation: {mode: active-backup, options: {primary: ens8}, port: [ens7, ens8]}}
    - interfaces:
        - {<<: *bond, link-aggregation: {mode: active-backup, port: [ens6, ens8]}}
    - interfaces: [{name: bond1, type: bond, state: absent}]

vlan-mtu:
  steps:
    - interfaces:
        - &vlan
          name: ens5.110
          type: vlan
          state: up
          vlan: {base-iface: ens5, id: 110}
          ipv4: &address {enabled: true, dhcp: false, address: [{ip: 192.0.2.10, prefix-length: 24}]}
          ipv6: &address6
            enabled: true
            dhcp: false
            autoconf: false
            address: [{ip: "2001:db8:110::10", prefix-length: 64}]
    - interfaces: [{<<: *vlan, mtu: 9000}]
    - interfaces: [{name: ens5, type: ethernet, state: up, mtu: 9000}]
    - interfaces: [{<<: *vlan, mtu: 9000}]
    - interfaces: [{name: ens5, type: ethernet, state: up, mtu: 1400}]
    - interfaces: [{<<: *vlan, vlan: {base-iface: ens5, id: 111}}]
    - interfaces: [{name: ens5.110, type: vlan, state: absent}, {name: ens5, type: ethernet, state: absent}]

vrf-port:
  every_version: true
  vrfs: {amber: 1510, teal: 1520}
  steps:
    - interfaces: [{<<: *vlan, controller: amber}]
      routes:
        config:
          - &route {destination: 198.19.1.0/24, next-hop-interface: ens5.110, next-hop-address: 192.0.2.1}
    - routes: {config: [{<<: *route, destination: 198.19.2.0/24, table-id: 1510}]}
    - routes: {config: [{<<: *route, destination: 198.19.3.0/24, vrf-name: amber}]}
    - routes: {config: [{<<: *route, destination: 198.19.4.0/24, table-id: 1520}]}
    # The same route in a second table
    - routes: {config: [{<<: *route, table-id: 1510}]}
    - routes: {config: [{next-hop-interface: ens5.110, state: absent}, {<<: *route, table-id: 1510}]}
    - interfaces: [{name: ens5.110, type: vlan, state: up, controller: ""}]
    - interfaces: [{name: ens5.110, type: vlan, state: absent}]

vrf-nic:
  vrfs: {amber: 1510}
  steps:
    - interfaces: [{name: ens5, type: ethernet, state: up, controller: amber, ipv4: *address, ipv6: *none}]
      routes: {config: [{<<: *route, next-hop-interface: ens5, table-id: 1510}]}
    - interfaces: [{name: ens5, type: ethernet, state: up, controller: "", ipv4: *none, ipv6: *none}]

own-vrf:
  steps:
    - interfaces:
        - {name: red, type: vrf, state: up, vrf: {route-table-id: 101, port: [ens5]}}
        - &addressed {name: ens5, type: ethernet, state: up, ipv4: *address, ipv6: *address6}
      routes: {config: [{<<: *route, next-hop-interface: ens5, table-id: 101}]}
    - interfaces: [{name: red, type: vrf, state: absent}]

dummy:
  steps:
    - interfaces:
        - name: vtep0
          type: dummy
          state: up
          description: a VTEP
          ipv4: {enabled: true, address: [{ip: 198.51.100.10, prefix-length: 32}]}
    - interfaces: [{name: vtep0, type: dummy, state: absent}]

routes:
  steps:
    - interfaces: [*addressed]
      routes:
        config:
          - &plain {destination: 198.19.1.0/24, next-hop-interface: ens5, next-hop-address: 192.0.2.1}
          - {<<: *plain, destination: 198.19.2.0/24, metric: 150, table-id: 200}
          - {destination: 198.19.3.0/24, next-hop-interface: ens5}
          - {<<: *plain, destination: "2001:db8:1::/64", next-hop-address: "2001:db8:110::1"}
          - {<<: *plain, destination: 198.19.4.0/24, weight: 1}
          - {<<: *plain, destination: 198.19.4.0/24, next-hop-address: 192.0.2.2, weight: 2}
          - {destination: 198.19.5.0/24, route-type: blackhole}
          - {destination: "2001:db8:5::/64", route-type: blackhole}
    - routes: {config: [{<<: *plain, destination: 198.19.2.0/24, metric: 160, table-id: 200}]}
    - routes:
        config:
          - {<<: *plain, destination: 198.19.2.0/24, table-id: 200, state: absent}
          - {<<: *plain, destination: 198.19.2.0/24, metric: 170, table-id: 200}
    - routes:
        config:
          - {next-hop-interface: ens5, state: absent}
          - {destination: 198.19.5.0/24, route-type: blackhole, state: absent}
          - {destination: "2001:db8:5::/64", route-type: blackhole, state: absent}

route-rules:
  steps:
    - interfaces: [*addressed]
      routes: {config: [{<<: *plain, table-id: 200}]}
      route-rules:
        config:
          - &rule {ip-from: 192.0.2.0/24, route-table: 200, priority: 900}
          - {ip-to: 198.19.9.0/24, route-table: 201}
    - route-rules: {config: [{<<: *rule, state: absent}, {route-table: 201, state: absent}]}

bridge:
  steps:
    - interfaces:
        - &bridge
          name: br-vms
          type: linux-bridge
          state: up
          bridge:
            options: {stp: {enabled: false}}
            port:
              - {name: ens5, vlan: {mode: trunk, trunk-tags: [{id: 100}, {id-range: {min: 200, max: 210}}]}}
              - {name: ens6, vlan: {mode: access, tag: 100}}
    # The handler's own trunk
    - interfaces: [{<<: *bridge, bridge: {port: [{name: ens5}]}}]
    - interfaces: [{<<: *bridge, bridge: {port: [{name: ens5, vlan: {}}]}}]
    - interfaces: [{name: br-vms, type: linux-bridge, state: absent}]

resolvers:
  steps:
    - dns-resolver: {config: {server: [10.250.0.53, 10.250.0.54], search: [example.com]}}
    - dns-resolver: {config: {server: [10.250.0.54]}}
    - dns-resolver: {config: {search: [], options: [rotate]}}
    - dns-resolver: {config: {server: [10.250.0.1], search: [], options: []}}

resolver-copy:
  steps:
    - interfaces: [*addressed]
      dns-resolver: {config: {server: [10.250.0.53], search: [example.com]}}
    - interfaces: [&bare {name: ens5, type: ethernet, state: up, ipv4: *none, ipv6: *none}]
      dns-resolver: {config: {server: [10.250.0.1], search: []}}
    - interfaces: [*bare]
      dns-resolver: {config: {server: [], search: []}}

dhcp:
  dhcp_server: true
  steps:
    - interfaces:
        - &leased {name: ens5, type: ethernet, state: up, ipv4: {enabled: true, dhcp: true}}
    - interfaces:
        - <<: *leased
          ipv4: {enabled: true, dhcp: true, auto-dns: false, auto-gateway: false, auto-route-metric: 500}
          ipv6: {enabled: true, dhcp: true, autoconf: true, auto-dns: false, auto-gateway: false}
    - interfaces: [{<<: *leased, ipv4: *none, ipv6: *none}]

ethtool:
  steps:
    - interfaces:
        - {name: ens5, type: ethernet, state: up, lldp: {enabled: true}, ethtool: {feature: {gro: true, tso: false}}}
    - interfaces: [{name: ens5, type: ethernet, state: absent}]

bridge-mappings:
  steps:
    - ovn: {bridge-mappings: [{localnet: datacenter, bridge: br-ex}]}
    - ovn: {bridge-mappings: [{localnet: datacenter, state: absent}]}

refusals:
  steps:
    - interfaces: [{name: ens5, type: ethernet, state: up, mut: 9000}]
    - interfaces: [{name: ens5, type: ethernet, state: up, mtu: large}]
    - interfaces: [{name: ens5, type: ethernet, state: up, mtu: 70000}]
    - interfaces: [{<<: *addressed, mtu: 1200}]
    - interfaces: [{name: ens9, type: ethernet, state: up}]
    - interfaces: [{<<: *vlan, controller: amber}]
    - interfaces: [{name: red, type: vrf, state: up, vrf: {port: [ens5]}}]
    - interfaces: [{name: bond1, type: bond, state: up, link-aggregation: {port: [ens7]}}]
    - interfaces: [{<<: *bond, link-aggregation: {mode: active-backup, port: [ens7, ens9]}}]
    - interfaces: [{<<: *bond, link-aggregation: {mode: active-backup, options: {lacp_rate: fast}, port: [ens7]}}]
    - interfaces: [{<<: *bond, link-aggregation: {mode: active-backup, options: {mimon: 100}, port: [ens7]}}]
    - interfaces: [{<<: *bond, link-aggregation: {mode: active-backup, port: [ens5]}}, *addressed]
    - routes: {config: [*plain]}
    - interfaces: [*addressed]
      routes: {config: [{<<: *plain, vrf-name: amber}]}
    # No refusal: NetworkManager adds a route to a gateway that is not on the link
    - interfaces: [*addressed]
      routes: {config: [{<<: *plain, next-hop-address: 203.0.113.1}]}
