---
# RBAC permissions for a tenant's shared uplink, in addition to the role day2net or day2net-heal:
# to set the uplink label on a node once it has the VRF.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: day2net-shared-uplinks
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
