---
- name: Confirm, and publish whatever comes of it
  block:
    - name: Confirm on a fresh reading that nothing is left to do
      day2net.cluster.network_info:
        from_variables: true
        state: "{{ __day2net_state }}"
        probe: false # the change has passed them already
        next_boot: false
        only: "{{ __day2net_only | default(omit) }}"
        evpn: "{{ __day2net_evpn | default(omit) }}"
        partial: "{{ __day2net_evpn is defined }}"
      register: __day2net_health
      when:
        - __day2net_change.ready | default(false) and not (__day2net_change.fresh or ansible_check_mode)
        - __day2net_mode is not defined # rollback and heal do not go by the variables
      until: __day2net_health.ready | default(false)
      retries: 12
      delay: 5
  always:
    - name: Publish
      ansible.builtin.import_tasks: publish.yml
      vars:
        __day2net_runs: [__day2net_change, __day2net_health]
