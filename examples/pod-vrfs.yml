---
# Two secondary networks of one pod, kept apart although their subnets may overlap.
day2net_pod_vrfs:
  - name: signalling
    namespace: cnf-a
    vrf: red
    table: 101
    cni: {type: macvlan, master: ens5, ipam: {type: static}}
  - name: media
    namespace: cnf-a
    vrf: blue
    table: 102
    cni: {type: macvlan, master: ens6, ipam: {type: static}}
