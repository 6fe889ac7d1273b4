---
- name: Check the environment
  ansible.builtin.import_playbook: guard.yml

- name: Remove the tenant
  ansible.builtin.import_playbook: day2net.cluster.remove

- name: Verify the removal
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Read the cluster
      ansible.builtin.import_tasks: tasks/read.yml

    - name: Expect no VLAN on any node
      ansible.builtin.assert:
        that:
          - node_states.resources | length >= 4
          - uplinks == []
        quiet: true
