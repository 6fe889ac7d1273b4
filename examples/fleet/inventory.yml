---
# ansible-playbook day2net.cluster.apply -i examples/fleet/inventory.yml -e day2net_clusters=clusters -e @network.yml
clusters:
  hosts:
    east:
      day2net_connection: {kubeconfig: east.kubeconfig}
    west:
      day2net_connection: {kubeconfig: west.kubeconfig}
