---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the API server and the stand-ins
      ansible.builtin.command:
        cmd: "{{ lab_command }} up --dir {{ lab_dir | quote }}"
        creates: "{{ lab_dir }}/kubeconfig"
