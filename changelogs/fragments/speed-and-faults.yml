---
minor_changes:
  - Runs take less CPU. A run that neither writes nor waits reads the cluster once, which the module's result ``fresh`` says.
  - No batch starts while a node that the run has changed is NotReady.
  - In a ``spec``, topologies, roles and bond modes may have any letter case, and one value may stand for the common lists.
  - Input beyond the limits in docs/running.md is refused at once.
bugfixes:
  - The modules no longer succeed when a node went NotReady, or an object was deleted, after its stage of the run.
  - A server whose certificate is not trusted fails the run at once.
  - A run that waits for the Lease says so at once.
  - A pod VRF's ``master``, ``mac`` or ``cniVersion`` that YAML read as a number is refused.
