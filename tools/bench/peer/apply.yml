---
- name: The quickest playbook that plain kubernetes.core allows
  hosts: localhost
  gather_facts: false
  vars:
    ansible_pipelining: true
  tasks:
    - name: Apply every object
      kubernetes.core.k8s:
        template: objects.yml.j2
        apply: true
        server_side_apply: {field_manager: peer, force_conflicts: true}

    - name: Wait until every policy is Available
      kubernetes.core.k8s_info:
        api_version: nmstate.io/v1
        kind: NodeNetworkConfigurationPolicy
        label_selectors: [app=peer]
      register: policies
      until: >-
        policies.resources | selectattr('status', 'defined') | map(attribute='status.conditions') | flatten
        | selectattr('type', 'eq', 'Available') | selectattr('status', 'eq', 'True')
        | list | length == tenants | length * nodes | length
      retries: 200
      delay: 5
