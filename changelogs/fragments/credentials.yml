---
security_fixes:
  - A ``host`` given with no credential no longer gets a pod's token, or the credential of another server's kubeconfig.
  - No error shows a token, a password or a key, nor a password that was typed in the place of a Secret's name.
  - A module refuses to start on an ansible-core where it cannot keep its input out of the log.
bugfixes:
  - In a pod, ``KUBECONFIG`` is preferred to the pod's own cluster.
  - A run is refused if ``K8S_AUTH_HOST`` and the connection options name different clusters.
  - White space around ``api_key``, or around a value in an inline ``kubeconfig``, is dropped.
  - Only the secrets of an inline ``kubeconfig`` are masked. Its other words garbled findings, and could hide a failure.
minor_changes:
  - A progress line names the API server before the first write.
