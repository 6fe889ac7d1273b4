---
minor_changes:
  - "``day2net_layout: per_node`` gives each node one policy for its host networks and one for its uplinks."
  - An uplink can be ``shared``. A tenant's needs the role in ``rbac/day2net-shared-uplinks.yml``, to label nodes.
  - "``handler-load-high`` says what the cheaper layouts would cost."
bugfixes:
  - A revert no longer waits for a BGP session that only its own later batch can bring back.
  - When a host network is edited as ``shared`` is switched, and that run fails, a later removal still gives back what
    the nodes had.
  - Labels in ``day2net_skip`` that no node has are reported with the warning ``skip-matches-nothing``.
