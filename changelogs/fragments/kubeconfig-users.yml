breaking_changes:
  - A kubeconfig user's ``as``, ``as-uid``, ``as-groups`` and ``as-user-extra`` are honoured, as by ``kubectl``. They were
    ignored, so a run had the rights of the credential itself. Bind the collection's roles to the impersonated user, or
    choose a context that impersonates nobody.
minor_changes:
  - A run imports the ``kubernetes`` library only for a kubeconfig's ``exec`` plugin or ``auth-provider``, which makes every
    other run start faster.
bugfixes:
  - A client key from ``client-key-data`` or from an ``exec`` plugin is no longer copied to a temporary file, which a task
    could leave behind.
  - An ``exec`` plugin that fails is reported with its error. The run used to go on without a credential.
  - A ``tokenFile`` is read again while a run lasts, and not only after the server has rejected the old token.
