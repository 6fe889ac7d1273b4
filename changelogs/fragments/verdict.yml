---
minor_changes:
  - >-
    Every playbook ends with a verdict: how the run ended, one line for each network with its ready nodes and its BGP
    sessions, and what to do next. A refusal shows each cause once, as plain text, and fits in 25 lines.
  - The result of ``export`` lists the state of the networks that it read under ``networks``.
bugfixes:
  - >-
    The confirmation after a change stops at once on an error that waiting cannot clear, such as a failed policy or a
    rejected credential. It used to retry twelve times.
breaking_changes:
  - >-
    The task that fails a role no longer repeats the cause in its own message. In a ``rescue``, read
    ``day2net_result.msg`` instead of ``ansible_failed_result.msg``.
