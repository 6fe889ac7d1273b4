---
- name: Identify the cluster
  ansible.builtin.import_tasks: identify.yml

- name: Check the networks and make them {{ __day2net_state }}
  day2net.cluster.network:
    from_variables: true
    stepwise: true
    mode: "{{ __day2net_mode | default('apply') }}"
    state: "{{ __day2net_state }}"
    only: "{{ __day2net_only | default(omit) }}"
    evpn: "{{ __day2net_evpn | default(omit) }}"
    partial: "{{ __day2net_evpn is defined }}"
  register: __day2net_change
  failed_when: false # the verdict shows the cause, and fails
  vars:
    __day2net_earlier: []

- name: Conclude
  ansible.builtin.import_tasks: conclude.yml
