---
# Made by `make generate`; edit the source in plugins/module_utils instead.
argument_specs:
  main:
    short_description: Write day2net_keyfiles on a node as one transaction
    description: Write day2net_keyfiles on a node as one transaction.
    options:
      day2net_keyfiles:
        type: raw
        description: Files in /etc/NetworkManager/system-connections. Files that are not listed are
          left alone.
      day2net_accept:
        type: raw
        description: Finding codes that you accept for this run.
      day2net_result_file:
        type: raw
        description: The path of a JSON file for the result. The file is also written on failure and
          in check mode.
