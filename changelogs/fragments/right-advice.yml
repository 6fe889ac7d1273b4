---
breaking_changes:
  - A new Layer2 or Layer3 network with an MTU above the cluster network's is refused with ``tenant-mtu-too-large``, because
    the overlay cannot carry its packets between nodes. Leave ``mtu`` out, or add the code to ``day2net_accept``. Existing
    networks are not affected.
minor_changes:
  - A change reaches the nodes with the fewest affected workloads first. Zones stay together, control-plane nodes stay last,
    and an approved plan keeps its batches.
  - A localnet's ``exclude_subnets`` takes ranges written as first-last.
bugfixes:
  - A tenant can adopt a peering that uses BFD, or share its session. With the same timers, it takes over the name of the BFD profile.
  - The fix for ``frr-merge-conflict`` no longer advises deleting a RouteAdvertisements, and a conflict is not repeated for generated FRRConfigurations.
  - A name is suggested only for a typing error, and no longer for one that merely looks similar.
  - A mistyped field of a manifest is named, and is no longer blamed on the cluster's release.
  - The fix for ``tenant-mtu-too-large`` names every interface that must be raised.
  - Fixes that led to another refusal or to nothing are corrected, among them those for a terminating namespace, a missing
    revision, a network that the cluster has outgrown, and a route in a tenant's VRF.
