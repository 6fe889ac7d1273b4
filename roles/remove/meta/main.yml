---
# Made by `make generate`; edit the source in plugins/module_utils instead.
galaxy_info:
  author: day2net.cluster contributors
  description: Remove the networks that day2net_remove names from the nodes and the cluster
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
dependencies: []
