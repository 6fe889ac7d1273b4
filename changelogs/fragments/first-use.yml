---
bugfixes:
  - "``verify`` prints its warnings."
  - With ``day2net_probe``, missing rights to reach nodes are refused before the first write.
  - The summary of an adoption no longer says that it adds and removes the links and peers that it takes over.
