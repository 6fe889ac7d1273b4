---
minor_changes:
  - >-
    ``export`` lists others' EgressIPs and IPAddressPools under ``not-exported``, and says if it may not list them.
