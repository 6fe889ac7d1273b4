---
requires_ansible: ">=2.16.0"
action_groups:
  cluster:
    - cluster_info
    - network
    - network_info
    - metadata:
        extend_group: [kubernetes.core.k8s]
