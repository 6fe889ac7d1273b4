---
# GPU workers: jumbo frames on the RDMA NICs, which have no host address, and an LACP storage bond
# with an NFS VLAN and a backup VLAN.
day2net_host_networks:
  - name: rdma
    node_selector: {node-role.kubernetes.io/gpu-worker: ""}
    ethernets:
      - {name: ens1f0np0, mtu: 9000}
      - {name: ens2f0np0, mtu: 9000}

  - name: storage
    node_selector: {node-role.kubernetes.io/gpu-worker: ""}
    bonds:
      - name: bond-storage
        mode: 802.3ad
        ports: [ens3f0np0, ens3f1np1]
        mtu: 9000
        options: {miimon: 100, lacp_rate: fast, xmit_hash_policy: layer3+4}
    vlans:
      # bond-storage.200 would have 16 characters, one more than the kernel allows.
      - name: storage.200
        parent: bond-storage
        id: 200
        mtu: 9000
        ipv4: {subnet: 10.200.0.0/24, pool: 10.200.0.101-10.200.0.200}
      - name: storage.300
        parent: bond-storage
        id: 300
        mtu: 1500
        ipv4: {dhcp: true}
    routes:
      - {to: 10.200.0.0/16, via: 10.200.0.1, interface: storage.200}
