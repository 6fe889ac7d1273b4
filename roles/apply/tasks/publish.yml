---
- name: Write the result, and hand it to the job's caller
  day2net.cluster.publish:
    registered: "{{ __day2net_runs }}"
    set_stats: true
  register: __day2net_published

- name: Set day2net_result
  ansible.builtin.set_fact:
    day2net_result: "{{ __day2net_published.outcome }}"

- name: Fail on any error
  ansible.builtin.fail:
    msg: "{{ __day2net_published.outcome.msg }}"
  when: __day2net_published.outcome.failed
