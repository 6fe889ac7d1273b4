---
# Runs heal inside the cluster, so that a new or replaced node gets its uplinks automatically.
# The playbook uses the stored revisions, so it needs no variables.
#   kubectl apply -f rbac/day2net-heal.yml -f examples/healing/cronjob.yml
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
  name: day2net-heal-nodes
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: day2net-heal}
subjects:
  - {kind: ServiceAccount, name: day2net-heal, namespace: day2net}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: day2net-heal-secrets
  namespace: day2net
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: day2net-heal-secrets}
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
      # Forbid skips every run while a Job is unfinished, and only this deadline ends a Job whose pod never starts.
      # Keep it well above the idle timeout, day2net_patience, which is 900 s by default.
      # If the deadline interrupts a run, the next run finishes the work.
      activeDeadlineSeconds: 7200
      template:
        spec:
          serviceAccountName: day2net-heal
          restartPolicy: Never
          containers:
            - name: heal
              image: registry.example.com/day2net-ee # built from examples/aap/execution-environment.yml
              command: [ansible-playbook, day2net.cluster.heal]
              env:
                - {name: HOME, value: /tmp}
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
