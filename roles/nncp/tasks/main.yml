---
- name: Check and apply day2net_nncps
  day2net.cluster.nncp:
    from_variables: true
  register: __day2net_change
  failed_when: false # the verdict shows the cause, and fails
  vars:
    __day2net_earlier: []

- name: Conclude
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: conclude
    rolespec_validate: false
  vars:
    __day2net_job: apply
    __day2net_state: present
    __day2net_only: [nncps]
