"""Finds and reads the kubeconfig and the context that kubectl would use, or else the pod's own credential."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._base.documents import Json, dicts_at, dig
from .proxies import authority

_HOME_FILE = "~/.kube/config"
POD_TOKEN_FILE = "/var/run/secrets/kubernetes.io/serviceaccount/token"
POD_CA_FILE = "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt"


@dataclass(frozen=True)
class Entry:
    """A cluster, a user or a context."""

    name: str = ""
    settings: Json = field(default_factory=dict, repr=False)
    file: str = ""  # empty if the kubeconfig was given as a mapping

    @property
    def folder(self) -> str:
        return os.path.dirname(self.file)

    def path(self, key: str) -> str:
        """Return the path under `key`, if any. A relative one starts at the kubeconfig that has the entry."""
        given = self.settings.get(key)
        return os.path.abspath(os.path.join(self.folder, given)) if given else ""


@dataclass(frozen=True)
class Context:
    name: str = ""
    cluster: Entry = Entry()
    user: Entry = Entry()

    @property
    def server(self) -> str:
        return str(self.cluster.settings.get("server") or "").rstrip("/")


class _Document(NamedTuple):
    file: str
    content: Json


def with_kubeconfig(options: Json, environment: Mapping[str, str]) -> Json:
    """Add the kubeconfig that client-go would choose. With none, a pod's mounted token is used."""
    kubeconfig = options.get("kubeconfig") or environment.get("KUBECONFIG", "").strip()
    if not kubeconfig:
        home_file = os.path.expanduser(_HOME_FILE)
        if "context" not in options and _selects_no_server(home_file):
            return options
        kubeconfig = home_file
    return {**options, "kubeconfig": kubeconfig}


def load_context(options: Json, environment: Mapping[str, str]) -> Context:
    """Raises ValueError. In a list of files, the first to have a name or a current-context counts."""
    if not options.get("kubeconfig"):
        return _pod_context(environment)
    documents = _documents(options["kubeconfig"])
    if not any(document.content for document in documents):
        raise ValueError("the kubeconfig is missing or empty")
    current = (document.content.get("current-context") for document in documents)
    name = options.get("context") or next(filter(None, current), None)
    if not name:
        raise ValueError("the kubeconfig has no current-context")
    context = _required(documents, "context", name).settings
    cluster = _required(documents, "cluster", context.get("cluster"))
    user = _entry(documents, "user", context.get("user"))
    return Context(name, cluster, user or Entry())


def save_auth_provider(user: Entry) -> None:
    """Write the user's renewed tokens to its file. That is read again, as it may have been edited since."""
    import yaml

    content = _read(user.file)
    stored = _entry([_Document(user.file, content)], "user", user.name)
    if stored:
        stored.settings["auth-provider"] = user.settings["auth-provider"]
        text = yaml.safe_dump(content)
        with open(user.file, "w", encoding="utf-8") as file:
            file.write(text)


def _pod_context(environment: Mapping[str, str]) -> Context:
    problem = "no kubeconfig names a cluster, and no pod's token is usable"
    host, port = environment.get("KUBERNETES_SERVICE_HOST"), environment.get("KUBERNETES_SERVICE_PORT", "")
    if not (host and port.isdecimal()):
        raise ValueError(f"{problem}: KUBERNETES_SERVICE_HOST or KUBERNETES_SERVICE_PORT is not set")
    for path in (POD_TOKEN_FILE, POD_CA_FILE):
        if not (os.path.isfile(path) and os.path.getsize(path)):
            raise ValueError(f"{problem}: {path} is missing or empty")
    cluster = {"server": f"https://{authority(host, int(port))}", "certificate-authority": POD_CA_FILE}
    return Context(cluster=Entry(settings=cluster), user=Entry(settings={"tokenFile": POD_TOKEN_FILE}))


def _documents(kubeconfig: Any) -> list[_Document]:
    if isinstance(kubeconfig, dict):
        return [_Document("", kubeconfig)]
    if not isinstance(kubeconfig, str):
        raise ValueError("the kubeconfig is neither a path nor a mapping")
    paths = [os.path.abspath(os.path.expanduser(path)) for path in kubeconfig.split(os.pathsep) if path]
    return [_Document(path, _read(path)) for path in paths]


def _required(documents: list[_Document], kind: str, name: Any) -> Entry:
    entry = _entry(documents, kind, name)
    if entry is None:
        raise ValueError(f"the kubeconfig has no {kind} named {name}" if name else f"the context names no {kind}")
    return entry


def _entry(documents: list[_Document], kind: str, name: Any) -> Entry | None:
    for document in documents:
        found = _named(document.content, f"{kind}s", name) if name else None
        if found is None:
            continue
        if not isinstance(found.get(kind), dict):
            raise ValueError(f"the kubeconfig's {kind} {name} has no mapping under the key {kind}")
        return Entry(name, found[kind], document.file)
    return None


def _selects_no_server(path: str) -> bool:
    """Return whether client-go takes the file for empty. A broken file is not empty: loading it fails the run."""
    try:
        content = _read(path)
    except ValueError:
        return False
    if not content.get("current-context"):
        return True
    context = _named(content, "contexts", content["current-context"])
    if context is None:
        return False
    return not dig(context, "context", "cluster")


def _named(content: Json, section: str, name: Any) -> Json | None:
    return next((entry for entry in dicts_at(content, section) if entry.get("name") == name), None)


def _read(path: str) -> Json:
    """Return the file's mapping, which is empty if the file is missing.

    No error names the path, which may be a piece of a kubeconfig that was given as text.
    """
    import yaml

    try:
        with open(path, "rb") as file:
            content = yaml.load(file, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise ValueError(f"the kubeconfig cannot be read: {error.strerror}") from None
    except (yaml.YAMLError, ValueError):  # which quote what they stumble on, in pieces that no mask would match
        raise ValueError("the kubeconfig is not valid YAML") from None
    if not isinstance(content, dict):
        raise ValueError("the kubeconfig is not a mapping")
    return content
