---
- name: Check the environment
  ansible.builtin.import_playbook: ../shared/guard.yml

- name: Find the guest
  hosts: localhost
  gather_facts: false
  vars:
    inventory: "{{ lookup('ansible.builtin.file', guest_dir ~ '/inventory.json') | from_json }}"
    guest: "{{ inventory.workers.hosts['guest-1'] }}"
  tasks:
    - name: Add it to the inventory, with the key that was made for it
      ansible.builtin.add_host:
        name: guest-1
        groups: workers
        ansible_host: "{{ guest.ansible_host }}"
        ansible_user: "{{ guest.ansible_user }}"
        ansible_ssh_private_key_file: "{{ guest.ansible_ssh_private_key_file }}"
        ansible_ssh_common_args: "{{ guest.ansible_ssh_common_args }}"
        ansible_control_path_dir: "{{ guest.ansible_control_path_dir }}"
        ansible_python_interpreter: "{{ guest.ansible_python_interpreter }}"
        day2net_connection:
          kubeconfig: "{{ guest_dir }}/kubeconfig"
        # An emulated boot on busy cores takes minutes.
        day2net_patience: 600
        day2net_confirm_timeout: 900
      changed_when: false
