---
# A tenant with a route filter and communities. One leaf has a password, and the other is unnumbered.
# The password needs the ClusterRole day2net-bgp-passwords of rbac/day2net.yml.
#   ansible-vault create vault.yml    # vault_leaf_password: ...
#   ansible-playbook day2net.cluster.apply -e @examples/bgp-policy.yml -e @vault.yml --ask-vault-pass
day2net_vrf_lite:
  - name: amber
    namespaces: [amber-apps]
    subnets: [10.10.0.0/16]
    asn: 64512
    receive:
      - 0.0.0.0/0
      - {prefix: 172.16.0.0/12, ge: 16, le: 24}
    communities: ["64512:100", "large:64512:1:110"]
    uplinks:
      - node_selector: {node-role.kubernetes.io/worker: ""}
        interface: ens5
        vlan: 110
        ipv4: {subnet: 192.0.2.0/24, pool: 192.0.2.10-192.0.2.200}
        peers:
          - {address: 192.0.2.1, asn: 64513, graceful_restart: true, password: "{{ vault_leaf_password }}"}
      # A routed port of the leaf for each node.
      - node_selector: {node-role.kubernetes.io/worker: ""}
        interface: ens6
        peers:
          - {unnumbered: true, asn: external}
