---
# A hook may call one of our roles, which registers __day2net_change too.
- name: Keep the paused run
  ansible.builtin.set_fact:
    __day2net_run: "{{ __day2net_change }}"

# One include for each stage, and a loop within it: an include for each hook would nest too deep on a large cluster.
- name: Run the hooks of this stage
  ansible.builtin.include_tasks: hook.yml
  loop: "{{ range(__day2net_change.paused.steps) | list }}"
  loop_control:
    loop_var: __day2net_step

- name: Take the run back
  ansible.builtin.set_fact:
    __day2net_change: "{{ __day2net_run }}"

- name: Go on with the next stage
  ansible.builtin.include_tasks: hooks.yml
  when: __day2net_change.paused is defined
