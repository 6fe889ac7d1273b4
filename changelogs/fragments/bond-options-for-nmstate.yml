---
bugfixes:
  - A host network's bond option ``ns_ip6_target`` is written as the list that nmstate needs.
  - A host network's bond option ``peer_notif_delay``, which nmstate does not know, is refused before any write.
