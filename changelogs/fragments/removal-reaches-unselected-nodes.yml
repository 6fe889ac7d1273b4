---
bugfixes:
  - >-
    Removing an ``nncp`` also cleans a node that has lost the policy's label. The run succeeded before, and left the
    interfaces on that node.
