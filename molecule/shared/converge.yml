---
- name: Check the environment
  ansible.builtin.import_playbook: guard.yml

- name: Onboard the tenant
  ansible.builtin.import_playbook: day2net.cluster.apply
