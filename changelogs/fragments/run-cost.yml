---
minor_changes:
  - A run on a large cluster takes less CPU time and memory.
