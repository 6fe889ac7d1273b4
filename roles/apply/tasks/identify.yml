---
- name: Tell the clusters of a fleet apart
  day2net.cluster.cluster_info:
    from_variables: true
  register: __day2net_cluster
  when: ansible_play_hosts_all | length > 1
  # A task that its tags exclude prints nothing, whereas one that `when` skips prints three lines.
  tags: ["{{ ['never'] if ansible_play_hosts_all | default([]) | length == 1 else [] }}"]
  failed_when: false # the next task meets the same fault, and reports it
