---
bugfixes:
  - >-
    On OpenShift, a new network whose name has a dot or starts with 0 is refused with ``name-refused-by-openshift`` before
    the first write, because the cluster refuses its NetworkAttachmentDefinitions. ``render`` warns of such a name.
