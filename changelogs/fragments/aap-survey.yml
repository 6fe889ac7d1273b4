---
breaking_changes:
  - The survey in ``examples/aap`` no longer overrides the inventory's batch, limit, skip, accepted codes and probes when it
    is left blank. It asks under the names ``survey_*``, with no defaults. Copy ``controller.yml`` and ``playbooks/`` again;
    the earlier survey's blank ``day2net_limit`` is now refused.
minor_changes:
  - The removal job in ``examples/aap`` asks for ``day2net_remove``, and runs with the main inventory.
