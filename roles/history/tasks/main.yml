---
- name: Read the revisions
  day2net.cluster.history_info:
    from_variables: true
  register: __day2net_change
  failed_when: false # the verdict shows the cause, and fails
  vars:
    __day2net_earlier: []

- name: Publish
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: publish
    rolespec_validate: false
  vars:
    __day2net_job: history
    __day2net_runs: [__day2net_change]
