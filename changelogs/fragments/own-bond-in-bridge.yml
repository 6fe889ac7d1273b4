---
bugfixes:
  - Where an interface under the node's own address is also the port of another bridge, removing that bridge, emptying it or
    reactivating it is refused with ``touches-primary-path``. Restating or adopting the bridge is no longer refused.
