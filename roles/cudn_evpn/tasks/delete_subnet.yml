---
- name: Remove the subnet, and leave the underlay
  ansible.builtin.import_role:
    name: day2net.cluster.apply
    tasks_from: converge
    rolespec_validate: false
  vars:
    __day2net_job: remove
    __day2net_state: absent
    __day2net_only: [evpn]
    __day2net_evpn: "{{ day2net_evpn | mandatory | combine({'networks': [day2net_subnet | mandatory]}) }}"
