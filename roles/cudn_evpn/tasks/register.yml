---
- name: Refuse a form of registration that is not known
  ansible.builtin.fail:
    msg: day2net_manager_format must be capabilities or role.
  when: day2net_manager_format | default('capabilities', true) not in __day2net_registrations

- name: Register as the network manager cudn_evpn
  day2net.cluster.manager_registration:
    definition: "{{ __day2net_registration | combine(__day2net_registrations[day2net_manager_format | default('capabilities', true)]) }}"
    from_variables: true
