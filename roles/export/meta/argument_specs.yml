---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Write what a cluster has as network.yml
    description: Write what a cluster has as network.yml.
    options:
      day2net_output_dir:
        type: raw
        description: The folder that render, export and snapshot write to.
      day2net_owner:
        type: raw
        description: Marks every object. A run changes and prunes only its owner's objects.
      day2net_frr_namespace:
        type: raw
        description: Where frr-k8s runs. Detected by default.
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
