---
# Ends a role whose first task has failed, so that a refusal is not followed by a screen of skipped tasks.
- name: Set day2net_result after an error
  ansible.builtin.set_fact:
    day2net_result: "{{ lookup('day2net.cluster.role_result', *__day2net_runs) }}"

- name: Stop after an error
  day2net.cluster.publish:
    registered: "{{ __day2net_runs }}"
    job: "{{ __day2net_job }}"
