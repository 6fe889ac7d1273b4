---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Create the kind cluster
      ansible.builtin.command:
        cmd: kind create cluster --name {{ kind_name }} --kubeconfig {{ kind_own_kubeconfig | quote }} --wait 120s
        creates: "{{ kind_own_kubeconfig }}"
      when: kind_given_kubeconfig == ''

    - name: Start the stand-ins against it
      ansible.builtin.command:
        cmd: >-
          {{ lab_command }} up --dir {{ lab_dir | quote }}
          --kubeconfig {{ kind_given_kubeconfig | default(kind_own_kubeconfig, true) | quote }}
        creates: "{{ lab_dir }}/kubeconfig"
