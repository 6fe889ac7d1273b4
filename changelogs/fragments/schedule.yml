---
minor_changes:
  - >-
    The result has ``schedule``, with every write, wait, drain, probe, hook and pause of the run, batch by batch. Check mode
    returns the schedule that the real run follows.
  - >-
    An approval also binds each object's starting state (``states`` in ``plan``), the batches, drains, probes, the hooks'
    file names, the pause and ``day2net_on_failure``. A more careful run passes, and so does finishing the plan after a failure.
breaking_changes:
  - >-
    ``day2net_approved`` refuses a result of release 1.0.0, which has no schedule. Plan again with this release, and approve
    the new plan. Give the planning run the batch sizes, drain, hooks and pause that the real run will have.
  - >-
    ``action`` in ``plan`` is now what happens to the object on the API server. A bundle that loses a network has ``update``
    and not ``delete``, and an object that is deleted and created again has the new action ``recreate`` and not ``update``.
    Add ``recreate`` wherever you test ``action``.
bugfixes:
  - >-
    The summary counts the requests that are sent, and the report counts a bundle once. Both counted a bundle once for
    each of its networks.
