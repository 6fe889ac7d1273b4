---
# For the CSV reader, from_csv. The ansible package includes this collection; ansible-core alone does not.
collections:
  - name: community.general
    version: ">=10.6.0"
