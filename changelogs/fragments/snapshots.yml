---
minor_changes:
  - The playbook, role and module ``snapshot`` write what a run reads into a folder, with no secrets.
  - With ``day2net_snapshot``, ``verify``, ``export`` and check mode read such a folder or a must-gather, and no cluster.
  - "``verify`` warns of what the next reboot or upgrade would change."
