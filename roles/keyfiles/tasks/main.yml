---
- name: Check and write day2net_keyfiles
  day2net.cluster.nm_keyfiles:
    from_variables: true
  register: __day2net_change
  failed_when: false # publish.yml fails, with the message alone

- name: Confirm, and publish whatever comes of it
  block:
    - name: Confirm on a fresh reading that the files are in place
      day2net.cluster.nm_keyfiles:
        from_variables: true
      check_mode: true
      register: __day2net_health
      when: __day2net_change.ready | default(false) and not ansible_check_mode
      until: __day2net_health.ready | default(false)
      retries: 3
      delay: 2
  always:
    - name: Publish
      ansible.builtin.import_role:
        name: day2net.cluster.apply
        tasks_from: publish
        rolespec_validate: false
      vars:
        __day2net_runs: [__day2net_change, __day2net_health]
