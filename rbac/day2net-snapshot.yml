---
# RBAC permissions for the playbook snapshot, in addition to the role day2net-verify. With them, a plan from the
# snapshot knows the workloads and the cluster's own ranges. The role day2net includes these permissions.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: day2net-snapshot
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  - apiGroups: [kubevirt.io]
    resources: [virtualmachines]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [networks]
    verbs: [get]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [ovn-config]
    verbs: [get]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
