---
breaking_changes:
  - >-
    Deleting a policy by hand no longer hands its interfaces over to the node. Each revision stores the policies'
    records, so ``remove``, an edit, ``day2net_prune`` and ``rollback`` take off what the deleted policy made. To keep
    an interface, declare it in a policy of your own before you remove the network. Where no revision has the record yet, the
    removal is refused with ``interface-origin-unknown``.
