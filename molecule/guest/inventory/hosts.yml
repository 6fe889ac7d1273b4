---
all:
  vars:
    guest_dir: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/guest"
    guest_command: "{{ ansible_playbook_python | quote }} -m guestlab"
