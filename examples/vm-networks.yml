---
# VMs on two VLANs over an LACP bond. The switch needs a port channel that carries both, tagged.
# Each worker gets a policy of its own, so a change goes one node at a time. With day2net_drain=true,
# a node's VMs migrate to other nodes before a change that would interrupt them.
day2net_batch: [1]

day2net_host_networks:
  - name: vm-trunk
    node_selector: {node-role.kubernetes.io/worker: ""}
    bonds:
      - {name: bond1, mode: lacp, ports: [ens7, ens8], mtu: 9000, options: {lacp_rate: fast}}
    bridges:
      - {name: br-vm, type: linux, ports: [bond1], vlans: [100, 200]}

day2net_secondary_networks:
  - name: prod-100
    namespaces: [vms-a, vms-b]
    bridge: br-vm
    vlan: 100
    node_selector: {node-role.kubernetes.io/worker: ""}
  - name: dmz-200
    namespaces: [vms-a]
    bridge: br-vm
    vlan: 200
    mtu: 1500  # prod-100 gets the bond's 9000
    node_selector: {node-role.kubernetes.io/worker: ""}
