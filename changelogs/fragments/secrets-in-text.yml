---
bugfixes:
  - An error about input that arrived as text, in place of keys and values, no longer quotes a password inside it.
