---
breaking_changes:
  - A playbook fails if ``day2net_clusters`` or ``day2net_node_hosts`` is blank or matches no host, or if ``--limit`` leaves
    none. It used to do nothing and exit with 0. Choose a cluster with ``-e day2net_clusters=NAME``.
  - Labels in ``day2net_skip`` that no node has now refuse a write, with ``skip-matches-nothing``. For a standing label that
    is often on no node, add that code to ``day2net_accept``.
