---
minor_changes:
  - The sample repository reads ``addresses.csv`` with ``community.general.from_csv``. Quotes, semicolons and any order of
    columns work, and an error in the file names the file.
  - The example ``vm-networks.yml`` changes one node at a time. It no longer uses a shared policy, which allows no batch
    and no drain.
