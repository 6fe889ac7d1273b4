---
minor_changes:
  - A VRF-Lite tenant takes ``communities``, a ``router_id``, and prefix ranges with ``ge`` and ``le`` in ``receive``.
  - A peer takes ``graceful_restart``, ``asn`` as ``external`` or ``internal``, and, on a tenant, ``unnumbered``.
  - A peer takes a ``password``, whose Secret a run makes, changes and removes. That needs the new ClusterRole ``day2net-bgp-passwords``.
  - The playbook ``export`` reads all of these back.
bugfixes:
  - An IPv6-only tenant gets a router ID on each node. Without one, no session came up.
  - The error for a variable that cannot be evaluated no longer quotes the values around the template.
