---
minor_changes:
  - The result's ``handler_load`` estimates what the nmstate handlers ask of the API server, and a run that adds policies
    warns with ``handler-load-high`` from 50,000 policies times handlers.
  - At most 200 policies are in flight at once, however large the batch.
bugfixes:
  - A policy whose status the handlers of other nodes keep resetting is waited for, and no longer made anew as if its
    rollout slot had leaked.
