---
- name: Set day2net_result
  ansible.builtin.set_fact:
    day2net_result: "{{ lookup('day2net.cluster.role_result', *__day2net_runs) }}"

- name: Verdict
  day2net.cluster.publish:
    registered: "{{ __day2net_runs }}"
    job: "{{ __day2net_job }}"
    set_stats: true
