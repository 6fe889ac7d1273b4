---
# Reads this cluster's storage addresses from a CSV file, as a spreadsheet or an IPAM saves it.
address_file: addresses.csv
address_columns: [cluster, node, storage]

# Spreadsheets add a byte order mark, their own line ends, and sometimes a first line such as "sep=;".
address_text: >-
  {{ lookup('ansible.builtin.file', inventory_dir ~ '/' ~ address_file) | lower
     | regex_replace('\r\n?', '\n') | regex_replace('^\ufeff?(sep=.\n)?\s*', '') }}

# The first comma, semicolon or tab outside quotes separates the columns.
address_delimiter: >-
  {{ address_text | regex_replace('"[^"]*"', '') | regex_search('[,;\t]') | default(',', true) }}

address_rows: >-
  {{ address_text | regex_replace('(?m)[ \xa0]+(?="?([,;\t]|$))', '')
     | community.general.from_csv(delimiter=address_delimiter, skipinitialspace=true) }}
address_own_rows: "{{ address_rows | selectattr('cluster', 'eq', inventory_hostname | lower) | list }}"

address_missing_columns: "{{ address_columns | reject('in', address_rows[0] | default({})) | list }}"
address_repeated_nodes: "{{ address_own_rows | groupby('node') | selectattr('1.1', 'defined') | map('first') | list }}"
address_bad_rows: >-
  {{ address_own_rows | rejectattr('storage', 'match', '((25[0-5]|(2[0-4]|1\d|[1-9])?\d)(\.(?!$)|(/\d+)?$)){4}$') | list }}

address_error: |-
  {%- if address_missing_columns -%}
  needs a header row and addresses, with the column {{ address_missing_columns[0] }}
  {%- elif not address_own_rows -%}
  has no row for the cluster {{ inventory_hostname }}
  {%- elif address_own_rows | rejectattr('node') | list -%}
  has a row for {{ inventory_hostname }} that names no node
  {%- elif address_repeated_nodes -%}
  has more than one row for {{ address_repeated_nodes[0] }} of {{ inventory_hostname }}
  {%- elif address_bad_rows -%}
  gives {{ address_bad_rows[0].node }} of {{ inventory_hostname }} the storage address "{{ address_bad_rows[0].storage or '' }}", which is not IPv4
  {%- endif -%}

# undef() stops the run before any write, and prints its text.
storage_addresses: >-
  {{ undef(address_file ~ ' ' ~ address_error) if address_error
  else address_own_rows | items2dict(key_name='node', value_name='storage') }}
