---
- name: Converge on the networks' absence
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: converge
    rolespec_validate: false
  vars:
    __day2net_job: remove
    __day2net_state: absent
