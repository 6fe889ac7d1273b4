---
minor_changes:
  - >-
    ``day2net_routed`` advertises tenants and the cluster's own pod network in the default VRF, in either gateway mode.
    An advertisement ends SNAT, so it is written only once the BGP sessions of every node are up.
breaking_changes:
  - >-
    Removing, relabelling or narrowing an FRRConfiguration is refused with ``advertisement-without-peer`` if that takes a
    node's last peer from a RouteAdvertisements that stays. Remove the advertisement first, or accept the code.
  - >-
    An entry of ``day2net_route_advertisements`` in the default VRF is now deferred under ``day2net_skip`` too, and is refused
    while a node is not Ready or a tainted worker has no peer. ``verify``, ``apply`` and ``heal`` fail for a node that has
    no peer for it. Give those nodes a peer, or accept ``advertisement-without-peer``.
  - >-
    Newly advertising the default network of a dual-stack cluster with peers of one IP family is refused with
    ``ip-family-not-advertised``, since the pods' egress in the other family stops. Add a peer, or accept the code.
bugfixes:
  - A node whose BGP session from a given FRRConfiguration is down is no longer counted as ready.
