---
bugfixes:
  - >-
    A dead resolver no longer reaches every node. After a failed DNS probe, a rerun or the handler's own retry succeeded
    on the first node and went on. The run now stops with ``resolvers-not-proven``, which can be accepted.
