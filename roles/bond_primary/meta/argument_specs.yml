---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Move the NIC under br-ex into a bond, by keyfiles and a guarded reboot
    description: Move the NIC under br-ex into a bond, by keyfiles and a guarded reboot.
    options:
      day2net_primary_bond:
        type: raw
        description: The bond under br-ex. Addressing is read from the node.
      day2net_node_name:
        type: raw
        description: The host's Node. The inventory name by default.
      day2net_allow_reboot:
        type: raw
        description: Your consent to reboot the node.
      day2net_confirm_timeout:
        type: raw
        description: Seconds from the start of the trial boot after which an unconfirmed node rolls
          back by itself.
      day2net_patience:
        type: raw
        description: Seconds without progress before a wait fails.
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
      day2net_before_batch:
        type: raw
        description: For the roles, a task file to run before each batch, with day2net_current_batch.
      day2net_after_batch:
        type: raw
        description: For the roles, a task file to run after each batch. If it fails, the batch fails.
      day2net_accept:
        type: raw
        description: Finding codes that you accept for this run.
      day2net_node_access:
        type: raw
        description: How nodes are reached. By default api for probes, and ssh for bond_primary.
      day2net_node_image:
        type: raw
        description: The image of the pod that gives access through the API. It needs only sleep and
          chroot.
      day2net_namespace:
        type: raw
        description: Holds the Lease, the revisions and the pods that reach nodes. Created at the
          first write.
      day2net_connection:
        type: raw
        description: kubernetes.core's connection options, such as kubeconfig or api_key. Never logged.
      day2net_result_file:
        type: raw
        description: Where to write the result as JSON, also on failure and in check mode.
