---
# What bond_primary needs: to judge the cluster's health, and to cordon and drain.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: day2net-bond-primary
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: [nmstate.io]
    resources: [nodenetworkconfigurationpolicies]
    verbs: [list]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigs, machineconfigpools]
    verbs: [get, list]
  - apiGroups: [operator.openshift.io]
    resources: [etcds]
    verbs: [list]
