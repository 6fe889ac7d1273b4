---
# Reruns apply inside the cluster, so that a new or replaced node gets its uplinks with no one present.
#   kubectl apply -f rbac/day2net.yml -f examples/healing/cronjob.yml
#   kubectl -n day2net create configmap day2net-network --from-file network.yml
apiVersion: v1
kind: Namespace
metadata:
  name: day2net
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: day2net-heal
  namespace: day2net
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: day2net-heal
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: day2net}
subjects:
  - {kind: ServiceAccount, name: day2net-heal, namespace: day2net}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: day2net-heal
  namespace: day2net
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          serviceAccountName: day2net-heal
          restartPolicy: Never
          containers:
            - name: apply
              image: registry.example.com/day2net-ee # built from examples/aap/execution-environment.yml
              # Without the accept, one node under repair would keep every other from being healed.
              command: [ansible-playbook, day2net.cluster.apply, -e, "@/network/network.yml", -e, day2net_accept=node-not-ready]
              env:
                - {name: HOME, value: /tmp}
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: network, mountPath: /network}
          volumes:
            - name: network
              configMap: {name: day2net-network}
