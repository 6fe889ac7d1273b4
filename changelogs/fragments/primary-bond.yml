---
major_changes:
  - Add the ``bond_primary`` playbook and role, which move the NIC under ``br-ex`` into a bond, with a rollback on the node.
  - Add the ``nm_keyfiles`` module, the ``keyfiles`` role, and the ``from_keyfile`` and ``to_keyfile`` filters.
