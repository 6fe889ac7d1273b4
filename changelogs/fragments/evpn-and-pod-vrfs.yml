---
major_changes:
  - Add ``day2net_evpn`` and the role ``cudn_evpn``, for networks that join an EVPN fabric.
  - Add ``day2net_pod_vrfs``, for VRFs inside pods.
  - Add the ``prepare`` playbook, role and module, which switch on the cluster features that the variables need.
