---
# Made by `make generate`; edit the source in plugins/module_utils instead.
galaxy_info:
  author: day2net.cluster contributors
  description: Return the networks to an earlier revision, and remove those that came after it
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
dependencies: []
