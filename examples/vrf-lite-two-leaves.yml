---
# A dual-stack Layer2 tenant on two leaves, with BFD, short timers, a filter and a static route.
day2net_vrf_lite:
  - name: teal
    namespaces: [teal-apps, teal-vms]
    topology: Layer2
    subnets: [10.20.0.0/24, "2001:db8:20::/64"]
    asn: 64512
    receive: [0.0.0.0/0, "::/0"]
    uplinks:
      - node_selector: {node-role.kubernetes.io/worker: ""}
        interface: ens5
        vlan: 120
        ipv4: {subnet: 198.51.100.0/25, pool: 198.51.100.10-198.51.100.100}
        ipv6: {subnet: "2001:db8:120::/64", pool: "2001:db8:120::10-2001:db8:120::ff"}
        peers:
          - {address: 198.51.100.1, asn: 64513, bfd: true, hold_time: 9}
          - {address: "2001:db8:120::1", asn: 64513, bfd: true, hold_time: 9}
        routes:
          - {to: 203.0.113.0/24, via: 198.51.100.1}
      - node_selector: {node-role.kubernetes.io/worker: ""}
        interface: ens6
        vlan: 121
        ipv4: {subnet: 198.51.100.128/25, pool: 198.51.100.138-198.51.100.228}
        peers:
          - address: 198.51.100.129
            asn: 64514
            bfd: {receive_interval: 200, transmit_interval: 200}
