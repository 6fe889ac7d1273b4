---
day2net_connection:
  kubeconfig: "{{ inventory_dir }}/kubeconfigs/{{ inventory_hostname }}"
