---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Return the networks to an earlier revision, and remove those that came after
      it
    description: Return the networks to an earlier revision, and remove those that came after it.
    options:
      day2net_move_routes:
        type: raw
        description: Move to FRR the tenants' static routes that release 1.0.0 put into policies.
          Needed once, after the upgrade.
      day2net_revision:
        type: raw
        description: For rollback, the revision to go back to. By default only the last change is
          undone.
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
      day2net_connection:
        type: raw
        description: kubernetes.core's connection options, such as kubeconfig or api_key. Never logged.
      day2net_result_file:
        type: raw
        description: Where to write the result as JSON, also on failure and in check mode.
      day2net_report_file:
        type: raw
        description: Where to write the HTML report. A CSV for the fabric team goes beside it.
