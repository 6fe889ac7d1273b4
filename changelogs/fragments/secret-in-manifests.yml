---
breaking_changes:
  - >-
    ``render`` no longer writes an inline password or key into its folder unasked. A secret that the folder does not
    hold yet is refused. To write it all the same, accept ``secret-in-manifests``.
