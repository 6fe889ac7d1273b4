---
bugfixes:
  - A host network with resolvers and a static address on a NIC can be removed from a node that has static resolvers.
    Where the NIC's profile cannot be deleted safely, the error names the way out.
  - "``previous_state`` gives a NIC that had no profile ``state: absent``, where ``state: down`` left a profile behind."
