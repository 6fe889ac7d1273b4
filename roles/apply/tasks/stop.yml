---
# Ends a role whose first task has failed or left nothing to confirm, so that no screen of skipped tasks follows.
- name: Set day2net_result, unless more follows
  ansible.builtin.set_fact:
    day2net_result: "{{ lookup('day2net.cluster.role_result', *__day2net_runs) }}"

- name: Verdict, unless more follows
  day2net.cluster.publish:
    registered: "{{ __day2net_runs }}"
    job: "{{ __day2net_job }}"
    set_stats: true
