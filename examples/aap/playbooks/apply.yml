---
- name: Run apply
  ansible.builtin.import_playbook: day2net.cluster.apply
