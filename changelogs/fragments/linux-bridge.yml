---
minor_changes:
  - A Linux bridge's STP and the VLANs of its ports count as drift, and ``previous_state`` has its ports.
