---
minor_changes:
  - >-
    The manual and ``ansible-doc`` mark the modules that serve only the roles: ``cluster_info``, ``manager_registration``,
    ``primary_bond``, ``primary_bond_step``, ``publish`` and ``resume``.
breaking_changes:
  - >-
    The module ``publish`` no longer takes ``runs`` or returns ``stats``. If a play of yours calls it, replace
    ``runs: ["{{ change }}"]`` with ``registered: [change]``, and a following ``set_stats`` task with ``set_stats: true``.
