---
breaking_changes:
  - >-
    A pod VRF with ``managed_by: network_operator`` is ready only once the operator has generated its attachment.
    ``apply`` waits for that, and ``apply`` and ``verify`` fail without it, where they only warned. To go on without it,
    accept ``definition-not-generated``.
