---
minor_changes:
  - The role ``bond_primary`` warns with ``no-console-password`` before it reboots a node at whose console nobody could log in.
bugfixes:
  - The role ``bond_primary`` refuses with ``kernel-arguments-win`` where the initramfs starts the network, as for Tang,
    iSCSI or NVMe over TCP. A lone ``ip=`` passes.
  - The example execution environment excludes ``openshift-clients``, which older kubernetes.core asks for and UBI lacks.
