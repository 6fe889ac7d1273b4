---
minor_changes:
  - A policy records what its nodes had before it. A removal leaves a bond or VLAN that was already there, and puts back
    MTUs, addresses, routes, bridge mappings and resolvers. A policy with no record is removed as before.
  - A nested key that is dropped from ``extra_state`` is reset, or named by the warning ``setting-stays``.
bugfixes:
  - A floating /32 or /128 address is no drift, and a rerun no longer takes it away.
  - Removing a route or a route rule no longer takes similar ones of others along.
  - The result's ``previous_state`` keeps the ports of OVS bridges, VRFs, route rules and every other key that the change
    names, and no longer turns resolvers from DHCP into static ones.
  - A bond of another owner can be adopted with no ``policy-conflict`` with itself.
  - A retry keeps a shared policy's list of nodes.
  - An edit that is made along with a switch of ``shared``, or after a failed change of a bond's mode, leaves nothing behind.
