---
breaking_changes:
  - A must-gather that lacks a kind no longer gives ``ready``. A needed object of that kind is planned as new, and fails
    ``verify`` with ``not-in-snapshot``, as does a folder with no node's state. Without BGP sessions, a network that needs
    them is not ``ready``. Add the kinds with ``oc adm inspect``, or use the playbook ``snapshot``.
