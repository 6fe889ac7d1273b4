---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Move the NIC under br-ex into a bond, by keyfiles and a guarded reboot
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
      day2net_accept:
        type: raw
        description: Finding codes that you accept for this run.
      day2net_connection:
        type: raw
        description: kubernetes.core's connection options, such as kubeconfig or api_key. Never logged.
      day2net_result_file:
        type: raw
        description: Where to write the result as JSON, also on failure and in check mode.
