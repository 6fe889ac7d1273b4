---
breaking_changes:
  - In a pod, ``~/.kube/config`` is now preferred to the mounted ServiceAccount token, as it is by ``kubectl``. To go on
    changing the pod's own cluster, delete that file from the pod or unset its ``current-context``.
  - Where ``KUBECONFIG`` lists several files, the first ``current-context`` is used, as it is by ``kubectl``. It was the
    last. To keep the earlier choice, give ``context`` in ``day2net_connection``.
