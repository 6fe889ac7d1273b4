---
- name: Make the subnet
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: converge
    rolespec_validate: false
  vars:
    __day2net_job: apply
    __day2net_state: present
    __day2net_only: [evpn]
    __day2net_evpn: "{{ day2net_evpn | mandatory | combine({'networks': [day2net_subnet | mandatory]}) }}"
