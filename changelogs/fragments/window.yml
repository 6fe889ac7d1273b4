---
minor_changes:
  - The variable ``day2net_batch_by`` keeps each batch to one value of a node label, such as the zone.
  - The variable ``day2net_pause`` waits after each batch and judges it again, and ``day2net_deadline`` starts no batch
    after a given time. ``bond_primary`` takes both.
