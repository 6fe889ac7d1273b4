---
bugfixes:
  - A revert no longer writes a policy only to restore the timestamp that nmstate's webhook puts on it.
