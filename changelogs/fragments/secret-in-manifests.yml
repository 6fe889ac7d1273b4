---
security_fixes:
  - >-
    ``render`` and the filter ``manifests`` no longer write an inline password or key into their output unasked. A
    secret that the earlier output lacks is refused. To write it all the same, accept ``secret-in-manifests``.
