---
minor_changes:
  - A run that writes nothing, and a plan, go through four tasks instead of seven. The hooks and the confirmation are
    included only after a change, so ``--list-tasks`` no longer shows them.
