---
breaking_changes:
  - >-
    The module ``publish`` no longer takes ``runs`` or returns ``stats``. If a play of yours calls it, replace
    ``runs: ["{{ change }}"]`` with ``registered: [change]``, and a following ``set_stats`` task with ``set_stats: true``.
