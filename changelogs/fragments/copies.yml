---
bugfixes:
  - A tenant is ready only when each of its nodes has OVN-Kubernetes' copies of the peering and runs their prefixes,
    in ``apply`` and in ``verify``. An Accepted advertisement was taken for proof (``routes-not-advertised``).
  - Turning ``bfd`` on or off works up to OpenShift 4.22, once ``routes-withdrawn`` is accepted.
  - A peering that someone else's RouteAdvertisements would select, and be broken by, is refused
    (``peering-selected-by-other``).
  - Replacing all of a network's namespaces no longer drops its VRF and routes in between.
  - A node that gets its rack's label late converges where racks share a peer's address with different ASNs.
