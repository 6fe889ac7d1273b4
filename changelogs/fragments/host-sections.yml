---
minor_changes:
  - A host network takes ``bridge_mappings``, ``route_rules`` and ``dns``, and a route takes ``table`` and ``type``.
    ``export`` writes them in the place of ``extra_state``.
  - A host network and its links take ``description``, and a dynamic address takes ``auto_routes``.
  - The cost of an edit grows in step with the number of links and routes, and no longer with its square.
bugfixes:
  - After an adoption, ``export`` gives a host network the selector that it was adopted with, and not a wider one.
  - Adoption retires a policy whose rules, mappings or resolvers the variables have in another spelling, or that has
    an empty section.
  - Under ``extra_state``, every entry for a link of the variables is merged, and not only the first.
