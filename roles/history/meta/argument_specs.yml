---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: List the revisions
    description: List the revisions.
    options:
      day2net_owner:
        type: raw
        description: Marks every object. A run changes and prunes only its owner's objects.
      day2net_namespace:
        type: raw
        description: Holds the Lease, the revisions and the pods that reach nodes. Created at the
          first write.
      day2net_revision:
        type: raw
        description: For rollback, the revision to go back to. By default only the last change is
          undone.
      day2net_connection:
        type: raw
        description: kubernetes.core's connection options, such as kubeconfig or api_key. Never logged.
      day2net_result_file:
        type: raw
        description: Where to write the result as JSON, also on failure and in check mode.
