---
major_changes:
  - Add ``day2net_host_networks``, for bonds, VLANs, MTUs and routes on running nodes.
  - Add the modules and roles ``nncp``, ``cudn`` and ``frr_configuration``, for manifests that exist already.
