---
- name: Run the tasks before and after each batch
  ansible.builtin.include_tasks: hooks.yml
  when: __day2net_change.paused is defined

- name: Confirm, and publish whatever comes of it
  block:
    - name: Confirm the change on a fresh reading
      day2net.cluster.network_info:
        from_variables: true
        state: "{{ __day2net_state }}"
        probe: false # the change has passed them already
        next_boot: false
        startup_taint: false # the run has reported it, and another owner's network may be the cause
        only: "{{ __day2net_only | default(omit) }}"
        evpn: "{{ __day2net_evpn | default(omit) }}"
        partial: "{{ __day2net_evpn is defined }}"
      register: __day2net_health
      when:
        - __day2net_change.ready | default(false) and not (__day2net_change.fresh or ansible_check_mode)
        - __day2net_mode is not defined # rollback and heal do not go by the variables
      failed_when: false # the verdict shows the cause, and fails
      vars:
        __day2net_earlier: [__day2net_change]
        __day2net_retries: 12
  always:
    - name: Publish
      ansible.builtin.import_tasks: publish.yml
      vars:
        __day2net_runs: [__day2net_change, __day2net_health]
