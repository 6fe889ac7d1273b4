bugfixes:
  - Where every node is tainted, a pod VRF's ``master`` is looked for on all of them. The run said that no node reports
    its state.
