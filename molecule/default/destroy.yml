---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the API server and the stand-ins
      ansible.builtin.import_tasks: ../shared/tasks/stop_lab.yml
