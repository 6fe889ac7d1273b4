---
- name: Render
  day2net.cluster.render:
    from_variables: true
  register: __day2net_change
  failed_when: false # publish.yml fails, with the message alone

- name: Publish
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: publish
    rolespec_validate: false
  vars:
    __day2net_runs: [__day2net_change]
