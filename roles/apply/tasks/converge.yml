---
- name: Tell the clusters of a fleet apart
  day2net.cluster.cluster_info:
    from_variables: true
  register: __day2net_cluster
  when: ansible_play_hosts_all | length > 1
  failed_when: false # the next task meets the same fault, and reports it

- name: Check the networks and make them {{ __day2net_state }}
  day2net.cluster.network:
    from_variables: true
    state: "{{ __day2net_state }}"
  register: __day2net_change
  failed_when: false # confirm.yml fails, with the message alone

- name: Confirm and publish
  ansible.builtin.import_tasks: confirm.yml
