---
- name: Run the tasks, and note the one that fails
  block:
    - name: Include the hook
      ansible.builtin.include_tasks: "{{ __day2net_hook.file }}"
      vars:
        day2net_current_batch: "{{ __day2net_hook.batch }}"

    - name: Note that the hook has passed
      ansible.builtin.set_fact:
        __day2net_failed_task: ""
  rescue:
    - name: Note the task that has failed
      ansible.builtin.set_fact:
        __day2net_failed_task: "{{ ansible_failed_task.name | default(ansible_failed_task.action, true) }}"
