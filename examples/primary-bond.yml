---
# Moves the NIC under br-ex into a bond, on each host of the inventory group `workers` in turn.
#   ansible-playbook day2net.cluster.bond_primary -i inventory.yml -e @examples/primary-bond.yml
day2net_node_hosts: workers
day2net_primary_bond:
  name: bond0
  mode: active-backup
  ports: [enp1s0, enp2s0]
day2net_allow_reboot: true
