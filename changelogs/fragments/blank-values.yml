---
breaking_changes:
  - 'A blank or null value is refused where leaving the key out would send traffic elsewhere, reach more nodes or lift a
    guard: ``vlan``, ``node_selector``, ``day2net_limit``, a blank ``kubeconfig`` and the others that ``docs/input-and-results.md``
    lists under "Blank values". Delete such keys from your variables, or give them ``omit``. Stored revisions are read
    as before.'
minor_changes:
  - A ``day2net_*`` variable, or a key inside one, may be ``omit`` on every supported ansible-core.
bugfixes:
  - A list that holds only blanks counts as a blank, and no longer as an empty list. ``dns.servers`` given so removed
    the node's resolvers.
