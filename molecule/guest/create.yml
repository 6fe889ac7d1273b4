---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Start the API server and the guest
      ansible.builtin.command:
        cmd: "{{ guest_command }} up --dir {{ guest_dir | quote }}"
        creates: "{{ guest_dir }}/up"
