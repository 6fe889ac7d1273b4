---
# Made by `make generate`; edit the source in plugins/module_utils instead.
galaxy_info:
  author: day2net.cluster contributors
  description: Compare the day2net_* variables, the objects and the nodes, and fail on drift
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
dependencies: []
