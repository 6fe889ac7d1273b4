---
# Made by `make generate`; edit the source in plugins/module_utils instead.
galaxy_info:
  author: day2net.cluster contributors
  description: Write day2net_keyfiles on a node as one transaction
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
dependencies: []
