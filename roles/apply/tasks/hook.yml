---
- name: Run one hook, unless the run has ended
  when: __day2net_run.paused is defined
  block:
    - name: Run the site's tasks
      ansible.builtin.import_tasks: site_tasks.yml
      vars:
        __day2net_hook: "{{ __day2net_run.paused }}"

    - name: Go on with the run
      day2net.cluster.resume:
        run: "{{ __day2net_run.paused.run }}"
        failed_task: "{{ __day2net_failed_task }}"
      register: __day2net_resumed
      failed_when: false # the verdict shows the cause, and fails
      vars:
        __day2net_earlier: []

    - name: Keep its answer
      ansible.builtin.set_fact:
        __day2net_run: "{{ __day2net_resumed }}"
