---
bugfixes:
  - >-
    With ``day2net_probe``, node access is tried before a change. The plan dry-runs the access pod, and the new step
    ``check_access`` runs a command on each node before it is written to. A refused pod, a missing image or a blocked exec
    now stops the run with ``node-access-unavailable``, and no longer makes ``day2net_on_failure=revert`` undo a sound change.
