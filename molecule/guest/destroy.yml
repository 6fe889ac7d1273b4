---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the API server and the guest
      ansible.builtin.command:
        cmd: "{{ guest_command }} down --dir {{ guest_dir | quote }}"
        removes: "{{ guest_dir }}"

    - name: Delete their files
      ansible.builtin.file:
        path: "{{ guest_dir }}"
        state: absent
