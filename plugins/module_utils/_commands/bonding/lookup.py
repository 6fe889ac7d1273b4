"""Reads kinds that a cluster may lack, or that the user may not read."""

from __future__ import annotations

from functools import partial

from ..._kube.client import ApiError, Client
from ..._objects.resources import ApiKind, Resource


class Lookup:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.forbidden: set[ApiKind] = set()  # kinds that the cluster has and the user may not list

    def all(self, kind: ApiKind, namespace: str = "", fields: str = "") -> list[Resource]:
        """Nothing, on a cluster that lacks the kind."""
        try:
            return self._client.list(kind, partial(Resource.read, kind), namespace, fields=fields, page=50)
        except ApiError as error:
            if error.status != 404:
                raise
            return []

    def permitted(self, kind: ApiKind, namespace: str = "", fields: str = "") -> list[Resource]:
        """Nothing, too, for a user who may not list it."""
        try:
            return self.all(kind, namespace, fields)
        except ApiError as error:
            if not error.is_forbidden:
                raise
        if self._client.serves(kind):
            self.forbidden.add(kind)
        return []
