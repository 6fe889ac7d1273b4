---
bugfixes:
  - A network that only the template of a running VM names is no longer removed, or left with no node, without a refusal.
    The VM could not have started again. It is judged as a stopped VM is.
