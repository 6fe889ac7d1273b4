---
- name: Read the cluster, and write the snapshot
  day2net.cluster.snapshot:
    from_variables: true
    output_dir: "{{ day2net_output_dir | default('snapshot', true) }}"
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
    __day2net_job: snapshot
    __day2net_runs: [__day2net_change]
