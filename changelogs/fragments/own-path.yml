---
minor_changes:
  - A policy is refused if its routes, rules or addresses would divert the node's own traffic (``diverts-node-traffic``),
    or if it removes every resolver, changes what OVN-Kubernetes runs on, routes by a generated ``br-ex`` or gives
    several nodes one address under ``extra_state``. Each of these codes can be accepted.
  - A gateway from DHCP or autoconf gets the warning ``second-default-route``.
  - A customised ``br-ex`` may be restated, and changed once ``primary-path-owned-by-nmstate`` is accepted.
  - Policies that disagree about routes, rules, resolvers or any other section get ``policy-conflict``.
bugfixes:
  - An adoption that would drop or change a setting, such as a peer's graceful restart or route filter, is refused with
    ``adoption-loses-settings``, which names it.
  - The export carries each key of ``ipv4`` and ``ipv6`` that has no variable under ``extra_state``.
