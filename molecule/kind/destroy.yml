---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Stop the stand-ins
      ansible.builtin.import_tasks: ../shared/tasks/stop_lab.yml

    - name: Delete the kind cluster, if this scenario made one
      ansible.builtin.command:
        cmd: kind delete cluster --name {{ kind_name }} --kubeconfig {{ kind_own_kubeconfig | quote }}
        removes: "{{ kind_own_kubeconfig }}"

    - name: Delete its kubeconfig
      ansible.builtin.file:
        path: "{{ kind_own_kubeconfig }}"
        state: absent
