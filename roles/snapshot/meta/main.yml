---
# Made by `make generate`; edit the source in plugins/module_utils instead.
galaxy_info:
  author: day2net.cluster contributors
  description: Write what a run reads into day2net_output_dir, with no secrets
  license: GPL-3.0-or-later
  min_ansible_version: '2.16'
dependencies: []
