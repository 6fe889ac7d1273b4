---
security_fixes:
  - >-
    A reboot can no longer put a tenant's static route into another tenant's table, and ``render`` no longer puts one
    into the node's main table. FRR now holds the ``routes`` of a VRF-Lite uplink by the name of the VRF, on any
    version of nmstate and for shared uplinks too. ``apply`` and ``verify`` require each route in the node's FRRNodeState.
breaking_changes:
  - >-
    A tenant's static routes are in FRRConfigurations, as ``spec.raw.rawConfig``, and no longer in its policies. An edit of
    ``routes`` alone reaches all nodes at once, and ``metric`` only orders the routes to one destination.
    **Upgrade step:** routes that an earlier release wrote stay in their policies, with the warning
    ``static-routes-not-moved``, and a reboot can still misplace them. Run ``apply``, or ``render``, once with
    ``day2net_move_routes: true``. Each node then applies its uplink policy again, batch by batch.
  - >-
    In a policy of your own, a new route that names a tenant's VRF by ``vrf-name`` is refused with
    ``route-table-may-go-stale``, as one with a ``table-id`` is, and ``render`` now refuses both. ``render`` also refuses a
    new route on a VRF's port that names no table, unless ``day2net_nmstate_version`` is 2.2.38 or older. Give such routes
    to an uplink in ``day2net_vrf_lite``. The warning ``route-table-unknown`` is gone.
