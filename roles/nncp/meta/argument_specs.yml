---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Apply day2net_nncps, and wait until every node has them
    description: Apply day2net_nncps, and wait until every node has them.
    options:
      day2net_nncps:
        type: raw
        description: NodeNetworkConfigurationPolicy objects, applied under one plan. An entry may
          also be a whole manifest.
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
