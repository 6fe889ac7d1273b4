---
# Each task costs a fork even if it is skipped, so what only a change needs is behind one include.
- name: Stop if nothing follows
  ansible.builtin.import_tasks: stop.yml
  when: __day2net_change.ends_role is defined
  vars:
    __day2net_runs: [__day2net_change]

- name: Finish the change, if there is one
  ansible.builtin.include_tasks: finish.yml
  when: __day2net_change.ends_role is not defined
