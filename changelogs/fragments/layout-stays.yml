---
breaking_changes:
  - >-
    ``day2net_layout`` has no default. Unset, networks stay as they are stored and new ones follow them, so a run without it no
    longer moves a ``per_node`` cluster back. To move back, set ``day2net_layout: per_network``.
  - >-
    An owner's first run or render with no ``day2net_layout`` takes ``per_node`` where policies times nmstate handlers would come
    to 50,000 or more. If you render without the earlier manifests, set ``day2net_layout: per_network`` to keep your policies' names.
  - >-
    ``rollback`` to a revision that names no layout keeps the bundles, and says so with ``not-put-back``. To take them apart, run
    ``apply`` with ``day2net_layout: per_network``.
  - >-
    A run or render that adds or edits many policies is refused with ``handlers-overloaded`` where policies times handlers come to
    600,000 or more. Set ``day2net_layout: per_node``, or add the code to ``day2net_accept``.
bugfixes:
  - After a layout move that reached only some nodes, ``heal`` no longer writes bundles for the others.
  - The variables from ``export`` name ``per_node`` only if applying them would move nothing.
