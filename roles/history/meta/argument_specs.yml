---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: List the revisions
    description: List the revisions.
    options:
      day2net_owner:
        type: raw
        description: The name that marks every object of the run. A run changes and prunes only its
          owner's objects.
      day2net_namespace:
        type: raw
        description: The namespace for the Lease, the revisions and the node access pods. The first
          write creates it.
      day2net_revision:
        type: raw
        description: For rollback, the revision to restore. By default only the last change is undone.
      day2net_connection:
        type: raw
        description: kubernetes.core's connection options, such as kubeconfig or api_key. Never logged.
      day2net_result_file:
        type: raw
        description: The path of a JSON file for the result. The file is also written on failure and
          in check mode.
