---
- name: Check the environment
  ansible.builtin.import_playbook: guard.yml

# This reads what the nodes report, and so does not rest on the collection's own idea of ready.
- name: Verify the tenant
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the cluster
      ansible.builtin.import_tasks: tasks/read.yml

    - name: Expect the VLAN in the tenant's VRF on each worker, with an address of its own
      ansible.builtin.assert:
        that:
          - uplinks | map(attribute='controller') | list == ['amber'] * 3
          - uplinks | map(attribute='ipv4.address.0.ip') | unique | length == 3
        quiet: true

    - name: Expect an established session from each worker
      ansible.builtin.assert:
        that: established | map(attribute='status.node') | sort == ['wk-1', 'wk-2', 'wk-3']
        quiet: true
      vars:
        established: "{{ sessions.resources | selectattr('status.bgpStatus', 'eq', 'Established') }}"
