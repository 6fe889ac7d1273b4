---
- name: Run remove
  ansible.builtin.import_playbook: day2net.cluster.remove
