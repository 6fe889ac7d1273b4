---
- name: Find the guest
  ansible.builtin.import_playbook: add_guest.yml

- name: Move its primary NIC into a bond
  ansible.builtin.import_playbook: day2net.cluster.bond_primary
