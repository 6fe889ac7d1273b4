---
breaking_changes:
  - A write that removes an OVS bridge, or omits one of its internal ports, is refused with ``internal-port-deleted``
    unless the same network made that port. nmstate deletes such a port with its addresses, and the plan only said that
    it would be reactivated. List the port under ``ports`` to keep it, or state it as ``absent`` to delete it.
minor_changes:
  - An OVS bridge may list its own name under ``ports``, for the internal port of that name.
