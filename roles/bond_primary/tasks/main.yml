---
# No task fails by itself: the last one does, with the message alone.
- name: Check the node and the cluster
  day2net.cluster.primary_bond:
    stage: check
    from_variables: true
  register: __day2net_check
  failed_when: false

- name: Cordon and drain
  day2net.cluster.primary_bond:
    stage: drain
    from_variables: true
  register: __day2net_drain
  when: __day2net_check.drain | default(false) and not ansible_check_mode
  failed_when: false

- name: Swap, reboot, prove, confirm and uncordon
  day2net.cluster.primary_bond:
    stage: convert
    paths: "{{ __day2net_check.paths }}"
    from_variables: true
  register: __day2net_convert
  when:
    - __day2net_check.work | default(false) and not ansible_check_mode
    - __day2net_drain is skipped or __day2net_drain.drained | default(false)
  failed_when: false

- name: Publish
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: publish
    rolespec_validate: false
  vars:
    __day2net_runs: ["{{ __day2net_check }}", "{{ __day2net_drain }}", "{{ __day2net_convert }}"]
