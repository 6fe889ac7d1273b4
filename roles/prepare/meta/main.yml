---
# Made by `make generate`; edit the source in plugins/module_utils instead.
galaxy_info:
  author: day2net.cluster contributors
  description: Enable the cluster features that the day2net_* variables need, and wait for the rollout
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
dependencies: []
