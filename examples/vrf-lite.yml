---
# One tenant in its own VRF, routed to the fabric over VLAN 110 on every worker.
#   ansible-playbook day2net.cluster.apply -e @examples/vrf-lite.yml
day2net_vrf_lite:
  - name: amber
    namespaces: [amber-apps]
    subnets: [10.10.0.0/16]
    asn: 64512
    uplinks:
      - node_selector: {node-role.kubernetes.io/worker: ""}
        interface: ens5
        vlan: 110
        ipv4: {subnet: 192.0.2.0/24, pool: 192.0.2.10-192.0.2.200}
        peers:
          - {address: 192.0.2.1, asn: 64513}
