---
minor_changes:
  - The result has ``summary``, the plan as at most 40 lines for a ticket. It heads the report, with the time, the cluster
    and the revision.
  - The variable ``day2net_approved`` binds a run to the result of one in check mode. The AAP workflow uses it.
  - The variables ``day2net_limit`` and ``day2net_skip`` leave nodes out, and ``day2net_before_batch`` and
    ``day2net_after_batch`` run task files around each batch. ``bond_primary`` takes all four.
  - The variable ``day2net_drain`` drains a node before its workloads' links break. It needs ``rbac/day2net-drain.yml``.
  - With ``day2net_on_failure`` set to ``revert``, a run that fails puts back every node that it changed.
  - A run that writes leaves a revision, for the playbooks ``history``, ``rollback`` and ``heal``. Bind the new role
    ``day2net-history`` in ``day2net_namespace``; until then such a run warns with ``history-not-kept``.
  - The example schedule and CronJob run ``heal``, with ``rbac/day2net-heal.yml``, which can delete nothing. If you
    applied the earlier CronJob, delete its ClusterRoleBinding ``day2net-heal``.
