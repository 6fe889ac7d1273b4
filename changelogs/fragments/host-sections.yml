---
minor_changes:
  - A host network takes ``bridge_mappings``, ``route_rules`` and ``dns``, and a route takes ``table`` and ``type``.
    ``export`` writes them in the place of ``extra_state``.
