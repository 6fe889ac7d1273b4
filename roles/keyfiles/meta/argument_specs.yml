---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Write day2net_keyfiles on a node as one transaction
    description: Write day2net_keyfiles on a node as one transaction.
    options:
      day2net_keyfiles:
        type: raw
        description: Files in /etc/NetworkManager/system-connections. Those not listed are left alone.
      day2net_accept:
        type: raw
        description: Finding codes that you accept for this run.
      day2net_result_file:
        type: raw
        description: Where to write the result as JSON, also on failure and in check mode.
