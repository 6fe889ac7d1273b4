---
- name: Check and apply day2net_cudns
  day2net.cluster.cudn:
    from_variables: true
  register: __day2net_change
  failed_when: false # confirm.yml fails, with the message alone

- name: Confirm and publish
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: confirm
    rolespec_validate: false
  vars:
    __day2net_state: present
    __day2net_only: [cudns]
