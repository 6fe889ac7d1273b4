---
major_changes:
  - Add the ``verify``, ``export`` and ``render`` playbooks and roles, and the ``manifests`` filter.
  - With ``day2net_adopt``, retire the hand-made policies, peering and advertisements that the variables replace.
  - Add ``day2net_report_file``, a JSON Schema for the variables, and examples for AAP, fleets and a CronJob.
