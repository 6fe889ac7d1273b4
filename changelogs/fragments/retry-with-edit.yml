---
bugfixes:
  - >-
    A run that changes only the labels or annotations of a failed policy now makes the node try again. It used to report
    the earlier failure as a new one, for example after a VLAN was moved together with a change of layout.
