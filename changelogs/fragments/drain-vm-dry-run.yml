---
bugfixes:
  - A drain no longer shuts a VM down after a dry run that was throttled or met a spent disruption budget. Unless
    ``vm-would-shut-down`` is accepted, a VM is evicted only after a dry run that says it migrates.
