---
# What heal needs. It can delete nothing but a policy. Bind it with a ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: day2net-heal
rules:
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [get, list]
  # With create and patch, here and below, heal puts back an object that was deleted.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, create, patch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [ovn-config]
    verbs: [get]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [servicecidrs]
    verbs: [list]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [day2net]
    verbs: [get, create, patch]
  - apiGroups: [nmstate.io]
    resources: [nodenetworkconfigurationpolicies]
    verbs: [get, list, create, patch, delete] # only a policy that is made anew loses a leaked slot
  - apiGroups: [nmstate.io]
    resources: [nodenetworkconfigurationenactments]
    verbs: [get, list]
  - apiGroups: [nmstate.io]
    resources: [nodenetworkstates]
    verbs: [get, list, patch] # a label asks for a new report
  - apiGroups: [k8s.ovn.org]
    resources: [clusteruserdefinednetworks, routeadvertisements, vteps]
    verbs: [get, list, create, patch]
  - apiGroups: [k8s.ovn.org]
    resources: [userdefinednetworks]
    verbs: [get, list]
  - apiGroups: [k8s.cni.cncf.io]
    resources: [network-attachment-definitions]
    verbs: [get, list, create, patch]
  - apiGroups: [kubevirt.io]
    resources: [virtualmachines]
    verbs: [list]
  - apiGroups: [sriovnetwork.openshift.io]
    resources: [sriovnetworknodepolicies, sriovnetworknodestates]
    verbs: [list]
  - apiGroups: [frrk8s.metallb.io]
    resources: [frrconfigurations]
    verbs: [get, list, create, patch]
  - apiGroups: [frrk8s.metallb.io]
    resources: [bgpsessionstates, frrnodestates]
    verbs: [get, list]
  - apiGroups: [operator.openshift.io, config.openshift.io]
    resources: [networks]
    verbs: [get]
  # Without the rest, a wait polls.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [watch]
  - apiGroups: [nmstate.io]
    resources: [nodenetworkconfigurationenactments, nodenetworkstates]
    verbs: [watch]
  - apiGroups: [k8s.ovn.org]
    resources: [clusteruserdefinednetworks, routeadvertisements, vteps]
    verbs: [watch]
  - apiGroups: [k8s.cni.cncf.io]
    resources: [network-attachment-definitions]
    verbs: [watch]
  - apiGroups: [frrk8s.metallb.io]
    resources: [frrconfigurations, bgpsessionstates, frrnodestates]
    verbs: [watch]
---
# Lets heal, history and verify read the revisions. Bind it with a RoleBinding in day2net_namespace alone, and
# for peers with a password in the frr-k8s namespace too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: day2net-heal-secrets
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list]
