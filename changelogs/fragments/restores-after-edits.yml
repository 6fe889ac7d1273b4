---
bugfixes:
  - Dropping a bond or bridge that the node had before is refused before any write if another interface is declared with one of
    its earlier ports. The policy used to fail on the node, or take the port from the other interface.
  - After an edit of a shared network has failed on one node, the next edit changes or removes what the failed edit made on the
    other nodes. It used to refuse such a VLAN as someone else's, or leave it behind.
