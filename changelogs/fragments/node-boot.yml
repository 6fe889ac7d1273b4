---
minor_changes:
  - The role ``bond_primary`` warns with ``no-console-password`` before it reboots a node at whose console nobody could log in.
bugfixes:
  - The role ``bond_primary`` refuses with ``kernel-arguments-win`` where the initramfs starts the network, as for Tang,
    iSCSI or NVMe over TCP. A lone ``ip=`` passes.
  - The example execution environment excludes ``openshift-clients``, which older kubernetes.core asks for and UBI lacks.
  - With a VLAN under ``br-ex``, the bond no longer asks for a lease that its NIC never got, which would take it down.
    The proof needs the VLAN on the bond and no duplicate IPv6 address, and a policy for the VLAN's new name is refused.
