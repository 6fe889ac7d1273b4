---
bugfixes:
  - A run that stops early fails, whatever is accepted. With ``missing-permission`` accepted, ``apply`` and ``prepare``
    were green for a user who could write nothing.
