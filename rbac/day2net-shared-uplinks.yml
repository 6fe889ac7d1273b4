---
# What a tenant's shared uplink needs beside the role day2net or day2net-heal: to label a node once it has the VRF.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: day2net-shared-uplinks
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
