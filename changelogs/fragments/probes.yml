---
major_changes:
  - Add ``day2net_probe``, which tests bonds, MTUs, BGP routes and EVPN on the nodes themselves.
  - Add the ``node`` connection plugin, which reaches nodes through the API, with no SSH.
