---
- name: Keep to the scenario's own cluster
  hosts: localhost
  gather_facts: false
  tasks:
    # K8S_AUTH_HOST outranks a kubeconfig. make drops these variables, but molecule can be run without it.
    - name: Refuse credentials from the environment
      ansible.builtin.assert:
        that: "'K8S_AUTH_' not in lookup('ansible.builtin.pipe', 'env | cut -d= -f1')"
        fail_msg: A K8S_AUTH_* variable is set, and could lead to a real cluster. Use make run CMD='molecule ...'.
        quiet: true
