---
- name: Tell the clusters of a fleet apart
  day2net.cluster.cluster_info:
    from_variables: true
  register: __day2net_cluster
  when: ansible_play_hosts_all | length > 1
  failed_when: false # the next task meets the same fault, and reports it
