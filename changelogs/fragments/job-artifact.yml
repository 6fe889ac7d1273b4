---
breaking_changes:
  - >-
    The roles hand their result to ``set_stats`` as ``day2net_results.HOST`` for one cluster too, as they did for a fleet.
    The artifact ``day2net_result`` hid the fact of that name in every later job of a workflow. Wherever you read a job's
    artifacts, replace ``day2net_result`` with ``day2net_results[inventory_hostname]`` or ``day2net_results.localhost``, as
    in ``examples/aap/playbooks/apply_approved.yml``. The fact keeps its name.
bugfixes:
  - >-
    An approval that passes through a workflow's artifacts is no longer refused under ansible-core 2.19 because a digest or
    a name reads as a number or a boolean.
