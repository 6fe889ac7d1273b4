---
minor_changes:
  - Planning many host networks for one node is much faster. The cost of a first plan now grows in step with their number.
