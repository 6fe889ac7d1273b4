---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Check, converge and verify the networks in the day2net_* variables
    description: Check, converge and verify the networks in the day2net_* variables.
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
      day2net_layout:
        type: raw
        description: Moves the run's networks to one policy for each network and node (per_network),
          or to two for each node (per_node). Unset, networks stay as they are stored and new ones
          follow them. A first run chooses by size.
      day2net_prune:
        type: raw
        description: Remove this owner's networks that a defined list does not name, and free the
          addresses of departed nodes.
      day2net_move_routes:
        type: raw
        description: Move to FRR the tenants' static routes that release 1.0.0 put into policies.
          Needed once, after the upgrade.
      day2net_forget:
        type: raw
        description: 'Deleted nodes whose addresses are to be freed: names, or all. It removes no
          network.'
      day2net_before_batch:
        type: raw
        description: For the roles, a task file to run before each batch, with day2net_current_batch.
      day2net_after_batch:
        type: raw
        description: For the roles, a task file to run after each batch. If it fails, the batch fails.
      day2net_batch:
        type: raw
        description: Nodes changed at once, read like Ansible's serial. A failed batch ends the run.
      day2net_probe:
        type: raw
        description: Also test bonds, MTUs, routes and VNIs on the nodes themselves.
      day2net_node_access:
        type: raw
        description: How nodes are reached. By default api for probes, and ssh for bond_primary.
      day2net_node_image:
        type: raw
        description: The image of the pod that gives access through the API. It needs only sleep and
          chroot.
      day2net_ssh_args:
        type: raw
        description: For probes over SSH, more arguments for ssh, such as -i and a key.
      day2net_owner:
        type: raw
        description: Marks every object. A run changes and prunes only its owner's objects.
      day2net_accept:
        type: raw
        description: Finding codes that you accept for this run.
      day2net_frr_namespace:
        type: raw
        description: Where frr-k8s runs. Detected by default.
      day2net_namespace:
        type: raw
        description: Holds the Lease, the revisions and the pods that reach nodes. Created at the
          first write.
      day2net_patience:
        type: raw
        description: Seconds without progress before a wait fails.
      day2net_reason:
        type: raw
        description: Why the run is made, such as a ticket's number. The revision and the report show
          it.
      day2net_retries:
        type: raw
        description: New attempts for each failed policy in one run.
      day2net_adopt:
        type: raw
        description: Take over objects of the same name that others made, and retire those that the
          networks replace.
      day2net_session_settle:
        type: raw
        description: Seconds for which a BGP session that a change may have broken is not believed
          on an older report. frr-k8s polls every 120 s. By default 15% of patience, and 135 at most.
      day2net_batch_by:
        type: raw
        description: A node label, such as the zone. No batch holds two of its values.
      day2net_pause:
        type: raw
        description: Seconds to wait after each batch, after which its health is judged again.
      day2net_deadline:
        type: raw
        description: A day and time, such as 2027-03-01 06:00 +01:00, after which no batch starts.
          Local time with no offset.
      day2net_limit:
        type: raw
        description: 'Only these nodes: names, or a mapping of labels. The others are neither written
          for nor awaited.'
      day2net_skip:
        type: raw
        description: 'Not these nodes: names, or a mapping of labels.'
      day2net_drain:
        type: raw
        description: Drain a node before a change that breaks its workloads' links, and uncordon it
          after.
      day2net_on_failure:
        type: raw
        description: With revert, a run that fails puts back every node that it changed, last first.
      day2net_approved:
        type: raw
        description: The result of a run in check mode, or the path of its file. A run that goes beyond
          it is refused.
      day2net_snapshot:
        type: raw
        description: 'A folder to read in place of the cluster: from the playbook snapshot, must-gather
          or oc adm inspect.'
      day2net_connection:
        type: raw
        description: kubernetes.core's connection options, such as kubeconfig or api_key. Never logged.
      day2net_result_file:
        type: raw
        description: Where to write the result as JSON, also on failure and in check mode.
      day2net_report_file:
        type: raw
        description: Where to write the HTML report. A CSV for the fabric team goes beside it.
