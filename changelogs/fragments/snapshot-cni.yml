---
security_fixes:
  - A snapshot kept secrets in CNI configurations, such as whereabouts' ``etcd_password``. It now keeps only the values of
    listed keys, and none of a pod's ``cni-args``. Earlier snapshots are still read; take them again, and change any such
    password that was committed.
  - A diff no longer shows a password inside a CNI configuration, and ``export`` masks ``etcd_password``.
