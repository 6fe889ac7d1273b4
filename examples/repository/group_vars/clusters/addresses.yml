---
# This cluster's rows of addresses.csv, whose cells hold no commas or quotes.
address_rows: >-
  {{ lookup('ansible.builtin.file', inventory_dir ~ '/addresses.csv').splitlines()
     | map('split', ',') | selectattr(0, 'eq', inventory_hostname) | list }}
storage_addresses: "{{ dict(address_rows | map(attribute=1) | zip(address_rows | map(attribute=2))) }}"
