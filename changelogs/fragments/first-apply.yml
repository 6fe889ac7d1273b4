---
minor_changes:
  - playbooks - Ansible polls a waiting task every 20 ms instead of every millisecond, unless ``ansible.cfg`` sets
    ``internal_poll_interval``. That polling was a large part of a first apply's CPU.
  - network - a wait takes less CPU, because it judges a policy again only after a read of its enactments or its nodes.
