---
breaking_changes:
  - >-
    A new localnet network with ``subnets`` and no ``exclude_subnets`` is refused, also by ``render``. A pod could get
    the router's address, and the list cannot be edited later. List the router and the other hosts, or accept
    ``localnet-excludes-nothing``. Existing networks are not affected.
