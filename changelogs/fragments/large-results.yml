minor_changes:
  - A rerun on a large cluster takes less CPU and memory, most of all with many secondary networks.
breaking_changes:
  - >-
    In the fact ``day2net_result`` and in a job's artifacts, a network's ``nodes`` no longer lists a ready node that has
    no policy and no BGP session of that network, such as the nodes of a secondary network. ``other_ready_nodes``
    counts them. If a playbook needs their names, set ``day2net_result_file`` and read that file, which lists every node.
  - >-
    The module ``publish`` no longer returns ``outcome`` if ``set_stats`` is true. To get the combined result in that
    case, use the lookup ``day2net.cluster.role_result``.
