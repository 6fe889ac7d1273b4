---
- name: Write what a run reads into a folder
  hosts: "{{ day2net_clusters | default('localhost', true) }}"
  connection: local
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    ansible_pipelining: true
  roles:
    - day2net.cluster.snapshot
