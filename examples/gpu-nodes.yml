---
# GPU nodes: two RoCE rails with virtual functions and source routing, and storage on an InfiniBand partition.
# Give the functions to pods with SriovNetworkNodePolicies that have externallyManaged: true, after this is applied.
day2net_host_networks:
  - name: rails
    node_selector: {node-role.kubernetes.io/gpu-worker: ""}
    ethernets:
      - name: ens1f0np0
        mtu: 9000
        vfs: 8
        lldp: true
        ipv4: {subnet: 10.201.0.0/24, pool: 10.201.0.10-10.201.0.200}
      - name: ens2f0np0
        mtu: 9000
        vfs: 8
        lldp: true
        ipv4: {subnet: 10.202.0.0/24, pool: 10.202.0.10-10.202.0.200}
    # Traffic from a rail's address leaves through that rail.
    routes:
      - {to: 10.201.0.0/24, interface: ens1f0np0, table: 201}
      - {to: 0.0.0.0/0, via: 10.201.0.1, interface: ens1f0np0, table: 201}
      - {to: 10.202.0.0/24, interface: ens2f0np0, table: 202}
      - {to: 0.0.0.0/0, via: 10.202.0.1, interface: ens2f0np0, table: 202}
    route_rules:
      - {from: 10.201.0.0/24, table: 201, priority: 1000}
      - {from: 10.202.0.0/24, table: 202, priority: 1001}

  - name: ib-storage
    node_selector: {node-role.kubernetes.io/gpu-worker: ""}
    infinibands:
      - {name: ib0, mtu: 4092}
      - name: ib0.8001
        parent: ib0
        pkey: "0x8001"
        mtu: 4092
        ipv4: {subnet: 10.210.0.0/24, pool: 10.210.0.10-10.210.0.200}
