---
# The networks that every cluster has. Values that differ by cluster are in host_vars.
day2net_host_networks:
  - name: storage
    node_selector: {node-role.kubernetes.io/worker: ""}
    bonds:
      - {name: bond1, mode: lacp, ports: [ens7, ens8], mtu: 9000}
    vlans:
      - parent: bond1
        id: 200
        ipv4: {subnet: "{{ storage_subnet }}", nodes: "{{ storage_addresses }}"}

day2net_vrf_lite:
  - name: amber
    namespaces: [amber-apps]
    subnets: ["{{ amber.subnet }}"]
    asn: "{{ cluster_asn }}"
    uplinks:
      - node_selector: {node-role.kubernetes.io/worker: ""}
        interface: ens5
        vlan: 110
        ipv4: "{{ amber.uplink }}"
        peers:
          - {address: "{{ amber.leaf }}", asn: 64513, password: "{{ vault_leaf_password }}"}
