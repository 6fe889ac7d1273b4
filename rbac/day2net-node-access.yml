---
# RBAC permissions for node access through the API. A user who has them is root on every node.
# Bind the Role with a RoleBinding in its namespace, and the ClusterRole with a ClusterRoleBinding.
# With another day2net_namespace, change the name day2net throughout.
apiVersion: v1
kind: Namespace
metadata:
  name: day2net
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: day2net-node-access
rules:
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [day2net]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: day2net-node-access
  namespace: day2net
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [privileged]
    verbs: [use]
