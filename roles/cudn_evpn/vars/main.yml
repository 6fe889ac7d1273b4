---
__day2net_registrations:
  capabilities:
    data:
      name: cudn_evpn
      description: ClusterUserDefinedNetworks that join an EVPN fabric
      capabilities: ipv4
  role:
    immutable: true
    data:
      name: cudn_evpn
      ansible_role: osac.templates.cudn_evpn
      network_type: evpn

__day2net_registration:
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: osac-network-k8s-manager-cudn-evpn
    namespace: "{{ day2net_manager_namespace | default('osac', true) }}"
    labels:
      osac.openshift.io/network-k8s-manager: "true"
