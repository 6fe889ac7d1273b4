---
# All four kinds of network in one run. The tenant and the pod VRF depend on the bond that the run creates.
day2net_host_networks:
  - name: trunk
    node_selector: {node-role.kubernetes.io/worker: ""}
    bonds:
      - {name: bond1, mode: lacp, ports: [ens7, ens8], mtu: 9000}
    vlans:
      - {parent: bond1, id: 400}

day2net_vrf_lite:
  - name: amber
    namespaces: [amber-apps]
    subnets: [10.10.0.0/16]
    asn: 64512
    uplinks:
      - node_selector: {node-role.kubernetes.io/worker: ""}
        interface: bond1
        vlan: 110
        ipv4: {subnet: 192.0.2.0/24, pool: 192.0.2.10-192.0.2.200}
        peers: [{address: 192.0.2.1, asn: 64513}]

day2net_evpn:
  asn: 64512
  fabric_asn: 4200000001
  vtep:
    name: fabric
    ipv4: {subnet: 198.51.100.0/24, pool: 198.51.100.10-198.51.100.200}
  uplinks:
    - interface: ens6
      ipv4: {subnet: 203.0.113.0/24, pool: 203.0.113.10-203.0.113.200}
      peers: [{address: 203.0.113.1, asn: 4200000001}]
  networks:
    - name: jade
      namespaces: [jade-vms]
      subnets: [10.30.0.0/24]
      l2_vni: 10300
      fabric_gateway_mac: "0a:58:0a:1e:00:01"

day2net_pod_vrfs:
  - name: signalling
    namespace: cnf-a
    vrf: red
    table: 101
    cni: {type: macvlan, master: bond1.400, ipam: {type: static}}
