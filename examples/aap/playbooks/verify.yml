---
- name: Run verify
  ansible.builtin.import_playbook: day2net.cluster.verify
