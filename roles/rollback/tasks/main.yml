---
- name: Converge on a revision's networks
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: converge
    rolespec_validate: false
  vars:
    __day2net_job: rollback
    __day2net_state: present
    __day2net_mode: rollback
