---
release_summary: The first release, with VRF-Lite tenants from one playbook.
major_changes:
  - Add the ``apply`` and ``remove`` playbooks and roles, which converge ``day2net_vrf_lite`` a few nodes at a time.
  - Add the ``network`` and ``network_info`` modules.
