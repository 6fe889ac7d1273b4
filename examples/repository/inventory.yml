---
# One host for each cluster. Nothing connects to these names.
clusters:
  hosts:
    east:
    west:
