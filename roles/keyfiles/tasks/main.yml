---
- name: Check and write day2net_keyfiles
  day2net.cluster.nm_keyfiles:
    from_variables: true
  register: __day2net_change
  failed_when: false # the verdict shows the cause, and fails
  vars:
    __day2net_earlier: []

- name: Stop after an error
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: stop
    rolespec_validate: false
  when: __day2net_change.ends_role is defined
  vars:
    __day2net_job: keyfiles
    __day2net_runs: [__day2net_change]

- name: Confirm, and publish whatever comes of it
  block:
    - name: Confirm on a fresh reading that the files are in place
      day2net.cluster.nm_keyfiles:
        from_variables: true
      check_mode: true
      register: __day2net_health
      when: __day2net_change.ready | default(false) and not ansible_check_mode
      failed_when: false # the verdict shows the cause, and fails
      vars:
        __day2net_earlier: [__day2net_change]
        __day2net_retries: 3
  always:
    - name: Publish
      ansible.builtin.import_role:
        name: day2net.cluster.apply
        tasks_from: publish
        rolespec_validate: false
      vars:
        __day2net_job: keyfiles
        __day2net_runs: [__day2net_change, __day2net_health]
