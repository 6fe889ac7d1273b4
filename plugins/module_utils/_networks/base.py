"""The interface that every kind of network implements."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .._base.documents import Json
from .._base.findings import Finding
from .._objects.cluster import Cluster
from .._objects.network import Handling, Network
from .._objects.resources import ADVERTISEMENT, ApiKind, Resource
from .._plan.changes import Plan
from .._schema.masks import check_masks
from .._schema.schema import Option
from .context import BuildContext
from .shared.load_balancer import check_load_balancer

if TYPE_CHECKING:
    from .export.source import Export

Spec = TypeVar("Spec")


@dataclass(frozen=True)
class Entry(Generic[Spec]):
    """One network in the variables."""

    path: str
    name: str
    values: Json
    spec: Spec | None  # None if it is being removed, for which its name is enough

    @property
    def absent(self) -> bool:
        return self.spec is None


@dataclass(frozen=True)
class Definition(Generic[Spec]):
    """All that the variables say of one kind."""

    kind: NetworkKind[Spec]
    given: Any  # the variable's value
    removing: bool  # the whole run has state: absent
    entries: tuple[Entry[Spec], ...]

    def specs(self) -> list[Spec]:
        return [entry.spec for entry in self.entries if entry.spec is not None]

    def needs(self) -> tuple[ApiKind, ...]:
        return tuple(dict.fromkeys(api for spec in self.specs() for api in self.kind.needs_of(spec)))

    def needs_local_gateway(self) -> bool:
        return any(map(self.kind.needs_local_gateway, self.specs()))

    def needs_forwarding(self) -> bool:
        return any(map(self.kind.needs_forwarding, self.specs()))


class NetworkKind(Generic[Spec]):
    """A kind needs its label, variable, option and needs, `parse` and `build`. The rest has defaults."""

    label = ""  # stored on clusters
    variable = ""  # without its prefix
    option: Option | None = None  # None if another kind declares the variable
    needs: tuple[ApiKind, ...] = ()  # the APIs that it cannot do without
    named_object: ApiKind | None = None  # the object that bears the network's own name
    companions: tuple[ApiKind, ...] = ()  # each network of the kind has at least one object of each
    handling = Handling()
    exports_the_rest = False  # this kind is exported last, from the rest of the policies

    # From the variable to specs

    def read(self, given: Any, removing: bool) -> Definition[Spec]:
        return Definition(self, given, removing, tuple(self.entries(given, removing)))

    def entries(self, given: Any, removing: bool) -> Iterator[Entry[Spec]]:
        for index, values in enumerate(given):
            yield self.entry(f"{self.variable}[{index}]", values, removing or values["state"] == "absent")

    def entry(self, path: str, values: Json, absent: bool) -> Entry[Spec]:
        return Entry(path, self.name_of(values), values, None if absent else self.parse(values))

    def name_of(self, values: Json) -> str:
        return str(values["name"])

    def parse(self, values: Json) -> Spec:
        """Parse one entry. The values have the option's form, but no rule has been checked, so this must not fail."""
        raise NotImplementedError

    # Rules that need no cluster

    def validate_definition(self, definition: Definition[Spec]) -> Iterator[Finding]:
        """Rules for the variable as a whole."""
        yield from ()

    def validate_entries(self, definition: Definition[Spec]) -> Iterator[Finding]:
        for entry in definition.entries:
            if entry.spec is not None:
                yield from self.validate(entry.path, entry.spec)
                yield from check_load_balancer(entry.path, entry.values)
                yield from check_masks(entry.path, entry.values)

    def validate(self, path: str, spec: Spec) -> Iterator[Finding]:
        yield from ()

    # What to read of a cluster

    def apis_to_read(self, definition: Definition[Spec]) -> tuple[ApiKind, ...]:
        """Return the API kinds to read. An empty list still needs them, because it prunes."""
        return self.needs

    def needs_of(self, spec: Spec) -> tuple[ApiKind, ...]:
        """Return the APIs that the cluster must serve for this one network."""
        return self.needs

    def needs_local_gateway(self, spec: Spec) -> bool:
        """Routes that are advertised in a network's own VRF need local gateway mode. The default VRF takes both."""
        return ADVERTISEMENT in self.needs

    def needs_forwarding(self, spec: Spec) -> bool:
        """Return whether the nodes must forward packets on other interfaces than OVN's own."""
        return self.needs_local_gateway(spec)

    def match_expressions(self, spec: Spec) -> set[str]:
        """Return the tests to run on each node's NICs."""
        return set()

    def check_prepared(self, spec: Spec, cluster: Cluster) -> Iterator[Finding]:
        """Yield, for prepare, what the network needs and only the operator can provide."""
        yield from ()

    # From specs to objects

    def start(self, context: BuildContext) -> None:
        """Called before any network is built, also if the variables have none of this kind."""

    def in_build_order(self, definition: Definition[Spec]) -> list[Entry[Spec]]:
        return list(definition.entries)

    def build(self, network: Network, path: str, spec: Spec, context: BuildContext) -> Iterator[Finding]:
        """Adds the objects and the selected nodes to `network`."""
        raise NotImplementedError

    def claims(self, network: Network, values: Json, context: BuildContext) -> list[Resource]:
        """Return the objects that a network under removal names, whoever created them."""
        return [Resource(self.named_object, network.name, labels=network.labels)] if self.named_object else []

    def finish(self, context: BuildContext) -> None:
        """Called once every network is built."""

    # Orphans: stored networks of this owner that the variables no longer name

    def can_prune(self, definition: Definition[Spec]) -> bool:
        """Return whether the definition is a whole list of this kind's networks."""
        return True

    def check_orphan(self, name: str, definition: Definition[Spec], prune: bool) -> Iterator[Finding]:
        if not self.can_prune(definition):
            return
        if not prune:
            yield Finding("network-not-in-variables", f"{self.variable} does not name {name}")
        elif not definition.entries:
            yield Finding("prune-everything", f"{self.variable} names no network, so a prune would remove {name}")

    # Against a plan

    def preflight(self, plan: Plan, cluster: Cluster) -> Iterator[Finding]:
        """Refusals that concern this kind alone. Called once for each plan."""
        yield from ()

    # In a revision

    def recorded(self, earlier: Any, given: Any, exists: Callable[[str, str], bool]) -> Any:
        """Return the variable after a run: `given` merged over `earlier`, without the removed networks.

        Either may be None.
        """
        by_name = {self.name_of(values): values for values in (*(earlier or ()), *(given or ()))}
        return [values for name, values in by_name.items() if exists(self.label, name)]

    def restored(self, current: Any, earlier: Any, is_restored: Callable[[str, str], bool]) -> Any:
        """Return the variable `current`, with the restored networks as `earlier` has them. Either may be None."""
        by_name: dict[str, Json | None] = {}
        for values in current or ():
            name = self.name_of(values)
            by_name[name] = None if is_restored(self.label, name) else values
        for values in earlier or ():
            if is_restored(self.label, self.name_of(values)):
                by_name[self.name_of(values)] = values
        return list(filter(None, by_name.values()))

    # From objects back to the variable

    def export(self, export: Export) -> Json | list[Json] | None:
        """Return the variable's value for the objects that this kind can express."""
        return None
