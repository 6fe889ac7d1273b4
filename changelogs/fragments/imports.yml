---
minor_changes:
  - A run imports the other jobs, the probes, the drain and the checks of written policies only if it needs them, which
    saves a small run CPU time on the controller.
