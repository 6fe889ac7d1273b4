---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Write the day2net_* variables as manifests, with no cluster
    description: Write the day2net_* variables as manifests, with no cluster.
    options:
      day2net_host_networks:
        type: raw
        description: Links, routes and resolvers on nodes.
      day2net_vrf_lite:
        type: raw
        description: Tenant networks, each in a VRF with its own uplinks.
      day2net_evpn:
        type: raw
        description: An EVPN underlay, and the tenant networks that join the fabric over it.
      day2net_pod_vrfs:
        type: raw
        description: Secondary networks that are in a VRF inside the pod.
      day2net_secondary_networks:
        type: raw
        description: VLANs of the site for VMs and pods, on a localnet or a bridge.
      day2net_nncps:
        type: raw
        description: NodeNetworkConfigurationPolicy objects, applied under one plan. An entry may
          also be a whole manifest.
      day2net_cudns:
        type: raw
        description: ClusterUserDefinedNetwork objects, applied under one plan. An entry may also
          be a whole manifest.
      day2net_frr_configurations:
        type: raw
        description: FRRConfiguration objects, applied under one plan. An entry may also be a whole
          manifest.
      day2net_nodes:
        type: raw
        description: For render, each node's labels by its name.
      day2net_nmstate_version:
        type: raw
        description: For render, the nodes' handlerNmstateVersion, such as 2.2.55. Routes in policies
          are checked against it.
      day2net_wave_per_batch:
        type: raw
        description: For render, give each batch of nodes a sync wave of its own. Without, all change
          at once.
      day2net_batch:
        type: raw
        description: Nodes changed at once, read like Ansible's serial. A failed batch ends the run.
      day2net_batch_by:
        type: raw
        description: A node label, such as the zone. No batch holds two of its values.
      day2net_output_dir:
        type: raw
        description: The folder that render, export and snapshot write to.
      day2net_prune:
        type: raw
        description: Remove this owner's networks that a defined list does not name, and free the
          addresses of departed nodes.
      day2net_forget:
        type: raw
        description: 'Deleted nodes whose addresses are to be freed: names, or all. It removes no
          network.'
      day2net_move_routes:
        type: raw
        description: Move to FRR the tenants' static routes that release 1.0.0 put into policies.
          Needed once, after the upgrade.
      day2net_layout:
        type: raw
        description: Moves the run's networks to one policy for each network and node (per_network),
          or to two for each node (per_node). Unset, networks stay as they are stored and new ones
          follow them. A first run chooses by size.
      day2net_owner:
        type: raw
        description: Marks every object. A run changes and prunes only its owner's objects.
      day2net_accept:
        type: raw
        description: Finding codes that you accept for this run.
      day2net_frr_namespace:
        type: raw
        description: Where frr-k8s runs. Detected by default.
      day2net_result_file:
        type: raw
        description: Where to write the result as JSON, also on failure and in check mode.
