---
- name: Read the nodes' state
  kubernetes.core.k8s_info:
    kubeconfig: "{{ lab_dir }}/admin.kubeconfig"
    api_version: nmstate.io/v1beta1
    kind: NodeNetworkState
  register: node_states

- name: Pick out the tenant's uplinks
  ansible.builtin.set_fact:
    uplinks: >-
      {{ node_states.resources | map(attribute='status.currentState.interfaces') | flatten
         | selectattr('name', 'eq', 'ens5.110') | list }}

- name: Read the tenant's BGP sessions
  kubernetes.core.k8s_info:
    kubeconfig: "{{ lab_dir }}/admin.kubeconfig"
    api_version: frrk8s.metallb.io/v1beta1
    kind: BGPSessionState
    label_selectors: [frrk8s.metallb.io/vrf=amber]
  register: sessions
