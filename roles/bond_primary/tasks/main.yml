---
# No task fails by itself: the verdict shows the cause, and fails.
- name: Check the node and the cluster
  day2net.cluster.primary_bond:
    stage: check
    from_variables: true
  register: __day2net_check
  failed_when: false
  vars:
    __day2net_earlier: []

- name: Stop after an error
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: stop
    rolespec_validate: false
  when: __day2net_check.ends_role is defined
  vars:
    __day2net_job: bond_primary
    __day2net_runs: [__day2net_check]

- name: Run day2net_before_batch
  ansible.builtin.include_role:
    name: day2net.cluster.apply
    tasks_from: site_tasks
    rolespec_validate: false
  vars:
    __day2net_hook: "{{ __day2net_check.hooks.before_batch }}"
  when: __day2net_check.hooks.before_batch is defined

- name: Judge that hook, and note that the other is due
  day2net.cluster.primary_bond:
    stage: start
    failed_task: "{{ __day2net_failed_task if __day2net_check.hooks.before_batch is defined else '' }}"
    from_variables: true
  register: __day2net_start
  when: __day2net_check.hooks | default({}) | length > 0
  failed_when: false
  vars:
    __day2net_earlier: [__day2net_check]

- name: Cordon and drain
  day2net.cluster.primary_bond:
    stage: drain
    from_variables: true
  register: __day2net_drain
  when:
    - __day2net_check.drain | default(false) and not ansible_check_mode
    - __day2net_start is skipped or __day2net_start.started | default(false)
  failed_when: false
  vars:
    __day2net_earlier: [__day2net_check, __day2net_start]

- name: Swap, reboot, prove, confirm and uncordon
  day2net.cluster.primary_bond:
    stage: convert
    paths: "{{ __day2net_check.paths }}"
    from_variables: true
  register: __day2net_convert
  when:
    - __day2net_check.work | default(false) and not ansible_check_mode
    - __day2net_start is skipped or __day2net_start.started | default(false)
    - __day2net_drain is skipped or __day2net_drain.drained | default(false)
  failed_when: false
  vars:
    __day2net_earlier: [__day2net_check, __day2net_start, __day2net_drain]

- name: Close the node's turn
  when:
    - __day2net_check.hooks.after_batch is defined
    - __day2net_check.ready or __day2net_convert.ready | default(false)
  block:
    - name: Run day2net_after_batch
      ansible.builtin.include_role:
        name: day2net.cluster.apply
        tasks_from: site_tasks
        rolespec_validate: false
      vars:
        __day2net_hook: "{{ __day2net_check.hooks.after_batch }}"

    - name: Judge that hook
      day2net.cluster.primary_bond:
        stage: finish
        failed_task: "{{ __day2net_failed_task }}"
        from_variables: true
      register: __day2net_finish
      failed_when: false
      vars:
        __day2net_earlier: [__day2net_check, __day2net_start, __day2net_drain, __day2net_convert]

- name: Publish
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: publish
    rolespec_validate: false
  vars:
    __day2net_job: bond_primary
    __day2net_runs:
      - __day2net_check
      - __day2net_start
      - __day2net_drain
      - __day2net_convert
      - __day2net_finish
