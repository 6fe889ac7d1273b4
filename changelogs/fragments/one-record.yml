---
minor_changes:
  - >-
    ``history`` reads as an audit log, with the new ``day2net_reason``, the changed settings and the number of nodes.
    With ``day2net_revision`` it shows that revision's diff.
breaking_changes:
  - >-
    Only a change of what is wanted adds a revision. A retry, or a run that serves a new node, updates the newest one.
    Take revision numbers from ``history`` or from the result, and do not count runs.
  - >-
    ``rollback`` undoes the last change and touches no other network. To return every network to one revision, give
    ``day2net_revision``.
  - >-
    ``heal`` fails with ``node-not-healed`` when it leaves a node without a network. Expect a scheduled job to fail where it
    used to pass with ``node-set-aside`` or ``left-for-later``, until the node is fixed or in ``day2net_skip``.
  - >-
    Revisions are written in version 2, which release 1.0.0 calls damaged. Upgrade the image of a scheduled ``heal`` together
    with the collection that people run.
  - >-
    ``heal`` is refused if it may not read the revisions, even when it is given variables. Bind the role
    ``day2net-heal-secrets`` in ``day2net_namespace``.
bugfixes:
  - >-
    ``heal`` reads the revisions again after it has waited for the Lease. It no longer carries out a failed edit with its
    bundle, undoes a limited removal, or gives a new node a VLAN that only a skipped node still has.
  - >-
    ``rollback`` gives nodes their old addresses, and its plan names a node that cannot have them.
  - >-
    A revert also restores what earlier failed runs of the same edit changed.
