---
- name: Tell the clusters of a fleet apart
  day2net.cluster.cluster_info:
    from_variables: true
  register: __day2net_cluster
  when: ansible_play_hosts_all | length > 1
  failed_when: false # the next task meets the same fault, and reports it

- name: Converge and confirm
  block:
    - name: "Check the networks and make them {{ __day2net_state }}"
      day2net.cluster.network:
        from_variables: true
        state: "{{ __day2net_state }}"
      register: __day2net_change
      failed_when: false # publish.yml fails, with the message alone

    - name: Confirm on a fresh reading that nothing is left to do
      day2net.cluster.network_info:
        from_variables: true
        state: "{{ __day2net_state }}"
      register: __day2net_health
      when: __day2net_change.ready | default(false) and not ansible_check_mode
      until: __day2net_health.ready | default(false)
      retries: 12
      delay: 5
  always:
    - name: Publish
      ansible.builtin.import_tasks: publish.yml
      vars:
        __day2net_runs: ["{{ __day2net_change | default({}) }}", "{{ __day2net_health | default({}) }}"]
