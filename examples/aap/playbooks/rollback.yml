---
- name: Run rollback
  ansible.builtin.import_playbook: day2net.cluster.rollback
