---
bugfixes:
  - The BGP probe reports ``peer-sends-no-routes`` for a peer that only hands the tenant's own subnets back.
