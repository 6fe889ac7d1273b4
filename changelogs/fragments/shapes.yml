---
bugfixes:
  - A value of the wrong shape under ``extra_state``, ``cni`` or a ``spec`` is refused by its path, where it raised a
    Python error.
