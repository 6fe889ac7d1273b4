---
bugfixes:
  - >-
    A /32 or /128 that another tool has added, such as a VIP or an egress IP, is no longer dropped or made permanent by a
    change of another interface or network, of the layout, or of a shared uplink's label.
  - >-
    A route rule that another policy gave a node before a host network declared it stays when that network is removed.
breaking_changes:
  - >-
    A write that nmstate cannot make without losing such an address is refused with ``floating-address-at-risk``. Move
    the address to another node first, declare it if it is static, or add the code to ``day2net_accept``.
  - >-
    Removing a route rule that also works without its network is refused with ``rule-origin-unknown``, because the node
    may have had it before. Declare the rule in a network that stays, or add the code to ``day2net_accept``.
