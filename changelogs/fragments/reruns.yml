---
minor_changes:
  - The playbooks ``apply``, ``remove`` and ``render``, the module ``network`` and the filter take ``day2net_nncps``,
    ``day2net_cudns`` and ``day2net_frr_configurations`` in one plan with the other variables. So ``remove`` now also
    removes the objects that these lists name. A prune does not.
  - Removing a network that is not there warns if one has a like name.
bugfixes:
  - An uplink moves onto a new bond, or off one, together with the bond and node by node. A rerun no longer carries a
    change that took a session down to the next node.
  - The Lease is renewed during retried requests, probes and long reads.
  - A variables file given to ``-e`` without the ``@`` fails the run.
  - A render keeps the files, and so the addresses, of a kind whose variable is not defined.
  - A render lists what it cannot render in a fixed order.
