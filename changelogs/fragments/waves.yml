---
minor_changes:
  - With ``day2net_wave_per_batch``, ``render`` gives each batch of nodes a sync wave of its own.
