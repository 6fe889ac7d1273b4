---
minor_changes:
  - Findings, progress lines and the descriptions of variables use the terms of Kubernetes, nmstate and BGP, and each fix
    names a variable, command or object. The codes and the result's keys are unchanged; match on those, not on the text.
