---
- name: Run history
  ansible.builtin.import_playbook: day2net.cluster.history
