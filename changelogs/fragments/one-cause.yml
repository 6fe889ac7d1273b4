---
breaking_changes:
  - Findings that differ only in a network's name are now one finding, whose new key ``networks`` lists them all. A script that
    looks for a network's name in ``message`` must also look in ``networks``, because a message names eight at most.
minor_changes:
  - The finding ``object-differs`` names the interface, peer or network, the key and both values. Secrets stay masked.
  - The summary uses the variables' words for networks, peers and attachments, and wraps a long line where it used to cut it.
bugfixes:
  - A node that is not Ready is one finding, and no longer one more for each secondary network.
  - The playbook ``verify`` no longer reports what the next ``apply`` would interrupt, such as ``routes-withdrawn``.
