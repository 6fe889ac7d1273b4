---
- name: Find the guest
  ansible.builtin.import_playbook: add_guest.yml

# This asks the kernel, and so does not rest on the collection's own proof.
- name: Verify the bond
  hosts: workers
  become: true
  gather_facts: false
  tasks:
    - name: Read the ports of br-ex and of the bond
      ansible.builtin.command:
        cmd: "{{ item }}"
      loop:
        - ovs-vsctl list-ports br-ex
        - cat /sys/class/net/bond0/bonding/slaves
      register: ports
      changed_when: false

    - name: Expect br-ex on the bond, and both NICs in that
      ansible.builtin.assert:
        that:
          - ports.results[0].stdout == 'bond0'
          - ports.results[1].stdout.split() | sort == ['enp1s0', 'enp2s0']
        quiet: true
