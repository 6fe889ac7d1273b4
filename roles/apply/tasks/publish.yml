---
- name: Write the result
  day2net.cluster.publish:
    runs: "{{ __day2net_runs }}"
  register: __day2net_published

- name: Set day2net_result
  ansible.builtin.set_fact:
    day2net_result: "{{ __day2net_published.outcome }}"

- name: Hand the result to the job's caller
  ansible.builtin.set_stats:
    data: "{{ __day2net_published.stats }}"
    aggregate: "{{ __day2net_published.is_fleet }}"

- name: Fail on any error
  ansible.builtin.fail:
    msg: "{{ __day2net_published.outcome.msg }}"
  when: __day2net_published.outcome.failed
