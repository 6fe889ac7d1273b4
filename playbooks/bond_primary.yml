---
- name: Move each node's primary NIC into a bond, one node at a time
  hosts: "{{ lookup('day2net.cluster.play_hosts', 'day2net_node_hosts') }}"
  serial: 1
  any_errors_fatal: true
  connection: "{{ 'day2net.cluster.node' if day2net_node_access | default('') | trim | lower == 'api' else 'ssh' }}"
  remote_user: core
  become: true
  gather_facts: false
  vars:
    ansible_pipelining: true
  tasks:
    - name: Run the role
      ansible.builtin.import_role:
        name: day2net.cluster.bond_primary
        rolespec_validate: false # the role checks its own variables
