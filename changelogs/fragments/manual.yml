---
minor_changes:
  - The manual has a walk-through, runbooks and a glossary.
  - >-
    ``examples/repository`` is a repository for two clusters, with Vault, addresses from a CSV, and a pull-request check that
    needs no credentials.
