---
minor_changes:
  - The HTML report starts with the verdict and what changes. One drawing for each kind of node follows, from the switch
    ports to the networks, and then only the nodes that differ. A table with one row for each network replaces the grid of
    nodes by networks, so the report stays readable with 500 nodes and 100 networks, also in print.
bugfixes:
  - The report's drawing no longer appears to join a network to the wrong bond.
breaking_changes:
  - In ``layouts``, which ``network`` and ``network_info`` return on request, an interface no longer has
    ``secondary_networks``. Read the node's new list ``networks``, which names the interfaces of every network.
