breaking_changes:
  - Proxies are chosen as ``kubectl`` chooses them, for requests and exec alike and with every version of the ``kubernetes``
    library. Older versions ignored ``proxy-url``, and used ``HTTPS_PROXY`` only for exec. If the API server must be reached
    directly, add it to ``NO_PROXY`` and remove ``proxy-url`` from the kubeconfig.
  - The variable ``NO_PROXY`` no longer limits ``proxy-url`` or the option ``proxy``. To bypass those, set ``no_proxy`` in
    ``day2net_connection``.
  - With no CA in the kubeconfig or in ``ca_cert``, the system's CA store is trusted, and no longer the bundle of
    ``certifi``. If you added your CA to that bundle, name it in ``ca_cert`` or ``SSL_CERT_FILE``.
minor_changes:
  - The new warning ``server-not-verified`` says that the API server's certificate is not checked. AAP switches the check
    off when its credential has no CA.
  - Node access works with ``impersonate_user`` and ``impersonate_groups``.
  - A task no longer runs API discovery or writes its cache. If the API server is down when a task starts, the task says so
    at once and waits, as it does for a later outage.
bugfixes:
  - A single 401 no longer ends a run. Once a request of the task has passed, a 401 is retried for up to a minute, with the
    credential fetched again. The first request of a task is retried for a few seconds, and exec is retried too.
  - The user and password in a proxy's URL are sent, ``https`` and ``socks5`` proxies work, and ``tls-server-name`` is honoured
    with ``kubernetes`` 24.2.
