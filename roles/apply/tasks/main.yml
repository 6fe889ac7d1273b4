---
- name: Converge
  ansible.builtin.import_tasks: converge.yml
  vars:
    __day2net_state: present
