---
- name: Run heal
  ansible.builtin.import_playbook: day2net.cluster.heal
