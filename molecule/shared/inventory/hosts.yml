---
all:
  hosts:
    localhost:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
      scenario_dir: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}"
      lab_dir: "{{ scenario_dir }}/lab"
      lab_command: "{{ ansible_playbook_python | quote }} -m lab"
      # The user that has the shipped ClusterRole and nothing else.
      day2net_connection:
        kubeconfig: "{{ lab_dir }}/kubeconfig"
      kind_name: day2net-molecule
      kind_own_kubeconfig: "{{ scenario_dir }}/kind.kubeconfig"
      kind_given_kubeconfig: "{{ lookup('ansible.builtin.env', 'DAY2NET_KIND_KUBECONFIG') }}"
