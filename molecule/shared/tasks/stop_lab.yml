---
- name: Stop the lab
  ansible.builtin.command:
    cmd: "{{ lab_command }} down --dir {{ lab_dir | quote }}"
    removes: "{{ lab_dir }}"

- name: Delete the lab's files
  ansible.builtin.file:
    path: "{{ lab_dir }}"
    state: absent
