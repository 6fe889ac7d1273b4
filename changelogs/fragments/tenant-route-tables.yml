---
bugfixes:
  - >-
    A tenant's static routes reach the tenant's table on nmstate 2.2.39 and later, where they landed in the node's main
    table. ``apply`` moves those that are there, or under an earlier boot's number. On nmstate 2.2.39 to 2.2.54, adding
    such a route needs ``route-table-may-go-stale`` accepted.
  - The module ``nncp`` takes ``vrf-name``, and asks for the way to name a VRF's table that each node's nmstate needs.
minor_changes:
  - The playbook ``render`` takes ``day2net_nmstate_version``, on which a tenant's static routes depend.
