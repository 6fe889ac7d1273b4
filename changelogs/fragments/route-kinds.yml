---
bugfixes:
  - An IPv4 blackhole, unreachable or prohibit route, which no node reports, no longer fails the run. Removing one
    leaves the other routes to that prefix.
  - A route that a node has with another metric is mended, and an edit of a route's weight leaves no second route.
  - A state that nmstate cannot parse is not tried again.
