"""An owner's revisions as the one record of what is wanted. docs/development/architecture.md has the model."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from .._base.documents import Json
from .._base.findings import Finding, RunError
from .._layouts.bundles import PER_NETWORK, PER_NODE, bundle_of
from .._objects.cluster import Cluster
from .._objects.network import Network
from .._objects.resources import POLICY
from .._objects.revisions import (
    DAMAGED,
    FAILED,
    GREEN,
    PARTIAL,
    REVERTED,
    RUNNING,
    VERSION,
    Addresses,
    Name,
    Proof,
    Revision,
)
from .earlier_addresses import recorded_addresses
from .request import Request
from .wanted import Specs, changed_networks, describe_changes, layout_in, merged_variables, restored_variables, specs_in

_KEPT = 10
_NOTHING = Revision(0)

_RECORD_ONE = "Check day2net_owner and day2net_namespace, or run the playbook apply, which records a revision."
_NO_EARLIER = "Run the playbook apply with the earlier variables. To undo a new network, run the playbook remove."


class Restoration(NamedTuple):
    """The target of a rollback."""

    target: int  # the revision that it goes back to
    variables: Json  # of all the owner's networks afterwards
    networks: frozenset[Name]  # the networks that it applies or removes; it touches no other
    removed: frozenset[Name]
    layout: str | None  # that they move to
    addresses: Mapping[Name, Addresses]
    proofs: Mapping[Name, Proof]
    undescribed: frozenset[Name] = frozenset()  # changed since, and older than the record
    keeps_bundles: bool = False  # the layout has changed since, and the target names none


class Record:
    def __init__(self, revisions: Iterable[Revision] = (), refusal: Finding | None = None) -> None:
        """`refusal` says why the revisions could not be read."""
        self.revisions = _migrated(sorted(revisions, key=lambda revision: revision.number))
        self.refusal = refusal
        self._standing = [revision for revision in self.revisions if revision.outcome != REVERTED]
        self._known_specs: dict[int, Specs] = {}

    @property
    def latest(self) -> Revision | None:
        """The newest revision that can be read and was not reverted."""
        return next((revision for revision in reversed(self._standing) if revision.outcome != DAMAGED), None)

    @property
    def is_empty(self) -> bool:
        return not self._standing

    @property
    def is_usable(self) -> bool:
        return bool(self._standing) and self._standing[-1].outcome != DAMAGED

    @property
    def next_number(self) -> int:
        return self.revisions[-1].number + 1 if self.revisions else 1

    def wanted(self) -> Revision:
        """Return what is wanted now. A damaged revision may be that, so none before it is taken in its place."""
        if self.refusal:
            raise RunError(self.refusal)
        if not self._standing:
            raise RunError(Finding("revision-missing", "No revision is recorded", _RECORD_ONE))
        return _readable(self._standing[-1])

    def numbered(self, revision_number: int) -> Revision:
        for revision in self.revisions:
            if revision.number == revision_number:
                return _readable(revision)
        kept = ", ".join(str(revision.number) for revision in self.revisions) or "none"
        raise RunError(
            Finding("revision-missing", f"There is no revision {revision_number}. The kept revisions are: {kept}")
        )

    def before(self, revision: Revision) -> list[Revision]:
        """Return the revisions before it that were not reverted, newest first."""
        return [earlier for earlier in reversed(self._standing) if earlier.number < revision.number]

    @cached_property
    def being_removed(self) -> frozenset[Name]:
        """Most of these have long gone from the cluster."""
        known = {name for revision in self._standing for name in revision.networks}
        return frozenset(known - self.latest.networks) if self.latest else frozenset()

    def after(self, request: Request, networks: Sequence[Network], cluster: Cluster) -> Revision:
        """Return what is wanted once a run has asked for `networks`: a new revision, or else the latest."""
        latest = self.latest or Revision(0, networks=_stored(request.owner, cluster))
        names = set(latest.networks | (_stored(request.owner, cluster) - self.being_removed))
        names |= {network.kind_and_name for network in networks if not (network.absent or network.only_on)}
        names -= {network.kind_and_name for network in networks if network.absent}
        variables = merged_variables(latest.variables, request, names)
        if layout := _layout_after(request, networks, self.latest):
            variables["layout"] = layout
        wanted = Revision(self.next_number, variables=variables, networks=frozenset(names))

        edited = changed_networks(latest, wanted)
        is_moved = layout_in(variables) != layout_in(latest.variables)
        if self.latest and not (edited or is_moved):
            return self.latest
        changed = edited | {network.kind_and_name for network in networks if is_moved}
        return replace(
            wanted,
            changed=changed,
            changes=describe_changes(latest, wanted),
            addresses_before=recorded_addresses(request.owner, changed, cluster),
            proofs={name: proof for name, proof in latest.proofs.items() if name not in edited},
            open_batch=latest.open_batch,
        )

    def established(self) -> Json:
        """Return the wanted variables, with each unfinished edit in its newest established form, if it has one."""
        wanted = self.wanted()
        variables = wanted.variables
        for name in self.unestablished():
            if earlier := self._last_established(name, wanted):
                variables = restored_variables(variables, earlier.variables, {name})
        return variables

    def unestablished(self) -> list[Name]:
        wanted = self.wanted()
        return [name for name in self._specs(wanted) if not _is_established(name, wanted)]

    def established_specs(self) -> Specs:
        wanted = self.wanted()
        never = {name for name in self.unestablished() if self._last_established(name, wanted) is None}
        variables = self.established()
        specs = self._specs(wanted) if variables is wanted.variables else specs_in(variables)
        return {name: spec for name, spec in specs.items() if name not in never}

    def _last_established(self, name: Name, wanted: Revision) -> Revision | None:
        for revision in self.before(wanted):
            if name not in revision.networks:
                return None
            if _is_established(name, revision):
                return revision
        return None

    def restoration(self, revision_number: int | None) -> Restoration:
        """Return the target of a rollback.

        With no number, the last change is undone. A repeated rollback keeps its target.
        """
        if revision_number:
            return self._to_whole(self.numbered(revision_number) if self.revisions else self.wanted())
        latest = self.wanted()
        change = self._last_change(latest)
        if change.restores:
            is_moved = any(_is_moved(earlier, change) for earlier in self.before(change)[:1])
            layout = latest.variables.get("layout") if is_moved else None
            addresses = self._addresses_at(change.restores, latest.variables)
            removed = change.changed - latest.networks
            return Restoration(change.restores, latest.variables, change.changed, removed, layout, addresses, {})
        return self._undoing(change, latest)

    def _to_whole(self, target: Revision) -> Restoration:
        later = [revision for revision in self._standing if revision.number > target.number]
        names = target.networks.union(self.being_removed, *(revision.networks for revision in later))
        is_moved = any(_is_moved(target, revision) for revision in later if revision.outcome != DAMAGED)
        changed_since = {name for revision in later for name in revision.changed}
        return Restoration(
            target=target.number,
            variables=target.variables,
            networks=names,
            removed=names - target.networks,
            layout=target.variables.get("layout") if is_moved else None,
            addresses=self._addresses_at(target.number, target.variables),
            proofs={name: proof for name, proof in target.proofs.items() if name in names},
            undescribed=(target.networks & changed_since).difference(self._specs(target)),
            keeps_bundles=is_moved and "layout" not in target.variables,
        )

    def _last_change(self, latest: Revision) -> Revision:
        """Release 1.0.0 also made a revision for a run that changed nothing in what was wanted."""
        for revision in (latest, *self.before(latest)):
            if _readable(revision).changed or revision.restores:
                return revision
        return latest

    def _last_working(self, change: Revision) -> dict[Name, Revision]:
        """Return, for each network that the change touched, the revision that it goes back to."""
        earlier = self.before(change)
        if not earlier:
            raise RunError(Finding("revision-missing", f"No revision before {change.number} is recorded", _NO_EARLIER))
        edited = changed_networks(_readable(earlier[0]), change)
        sources = dict.fromkeys(change.changed, earlier[0])  # for those that only moved to another layout
        for name in sorted(change.changed & edited):
            source = next((revision for revision in earlier if self._can_return_to(name, revision)), None)
            if source is None:
                message = f"No revision before {change.number} has a version of {name[1]} that is known to work"
                raise RunError(Finding("revision-missing", message, _NO_EARLIER))
            sources[name] = source
        return sources

    def _can_return_to(self, name: Name, revision: Revision) -> bool:
        return name in revision.proofs or name not in self._specs(_readable(revision))

    def _undoing(self, change: Revision, latest: Revision) -> Restoration:
        """Return the target that undoes the change.

        Each network is restored on its own, so a failed one takes no other further back.
        """
        sources = self._last_working(change)
        previous = self.before(change)[0]
        variables, networks, proofs = latest.variables, set(latest.networks), {}
        for source in {source.number: source for source in sources.values()}.values():
            names = {name for name in sources if sources[name] is source}
            undescribed = (names & source.networks).difference(self._specs(source))
            variables = restored_variables(variables, source.variables, names - undescribed)
            networks = (networks - names) | (names & source.networks)
            proofs.update({name: source.proofs[name] for name in names & source.proofs.keys()})
        is_moved = _is_moved(previous, latest)
        target = max((source.number for source in sources.values()), default=previous.number)
        present = change.changed & networks
        return Restoration(
            target=target,
            variables=variables,
            networks=change.changed,
            removed=change.changed - present,
            layout=previous.variables.get("layout") if is_moved else None,
            addresses=self._addresses_at(target, variables),
            proofs=proofs,
            undescribed=frozenset(name for name in present if name not in self._specs(sources[name])),
            keeps_bundles=is_moved and "layout" not in previous.variables,
        )

    def _specs(self, revision: Revision) -> Specs:
        if revision.number not in self._known_specs:
            self._known_specs[revision.number] = specs_in(revision.variables)
        return self._known_specs[revision.number]

    def _addresses_at(self, revision_number: int, variables: Json) -> dict[Name, Addresses]:
        """Return each network's addresses from when it last had these variables, up to that revision.

        The first later revision that changed the network has noted the addresses that it replaced.
        """
        addresses: dict[Name, Addresses] = {}
        earlier = [revision for revision in reversed(self._standing) if revision.number <= revision_number]
        for name, spec in specs_in(variables).items():
            same = (revision.number for revision in earlier if self._specs(revision).get(name) == spec)
            since = next(same, revision_number)
            for revision in self._standing:
                if revision.number > since and name in revision.addresses_before:
                    addresses.setdefault(name, revision.addresses_before[name])
        return addresses

    def outdated(self) -> list[Revision]:
        """Return those beyond the last ten, but for what rollback and heal would go back to."""
        needed: set[int] = set()
        with contextlib.suppress(RunError):
            wanted = self.wanted()
            earlier = [self._last_established(name, wanted) for name in self.unestablished()]
            needed.update(revision.number for revision in (wanted, *earlier) if revision)
            change = self._last_change(wanted)
            if change.restores:
                needed.add(change.restores)
            else:
                needed.update(source.number for source in self._last_working(change).values())
        return [revision for revision in self.revisions[:-_KEPT] if revision.number not in needed]

    def including(self, revision: Revision) -> Record:
        others = [other for other in self.revisions if other.number != revision.number]
        return Record([*others, revision])


def _is_established(name: Name, revision: Revision) -> bool:
    return name in revision.proofs and revision.proofs[name].is_established


def _is_moved(first: Revision, second: Revision) -> bool:
    return layout_in(first.variables) != layout_in(second.variables)


def _readable(revision: Revision) -> Revision:
    if revision.outcome == DAMAGED:
        raise RunError(damage_of(revision))
    return revision


def damage_of(revision: Revision) -> Finding:
    return Finding("revision-damaged", f"Revision {revision.number} cannot be read: {revision.summary}")


def _stored(owner: str, cluster: Cluster) -> frozenset[Name]:
    return frozenset((kind, name) for stored_by, kind, name in cluster.by_network() if stored_by == owner)


def _layout_after(request: Request, networks: Sequence[Network], latest: Revision | None) -> str | None:
    """Return the layout to record.

    A run that names no layout, or compiles no policy, keeps that of the revision before it.
    """
    compiled = [network for network in networks if not network.handling.is_given]
    policies = [policy for network in compiled for policy in network.of_kind(POLICY)]
    if policies and request.layout:
        return request.layout
    if latest:
        return latest.variables.get("layout")
    if not policies:
        return None
    return PER_NODE if any(map(bundle_of, policies)) else PER_NETWORK


def _migrated(revisions: list[Revision]) -> list[Revision]:
    """Give each revision of release 1.0.0 what can be told from the one before it. Nothing is written for this."""
    migrated, previous = [], _NOTHING
    for stored in revisions:
        revision = stored if stored.version == VERSION else _from_version_1(stored, previous)
        migrated.append(revision)
        if revision.outcome not in (REVERTED, DAMAGED):
            previous = revision
    return migrated


def _from_version_1(revision: Revision, previous: Revision) -> Revision:
    """Convert a revision of format 1, which says neither on which nodes a network worked, nor whether a partial run had
    a limit.
    """
    edited = changed_networks(previous, revision)
    has_succeeded = revision.outcome in (GREEN, PARTIAL)
    proofs = {name: proof for name, proof in previous.proofs.items() if name not in edited}
    if has_succeeded:
        proofs.update(dict.fromkeys(specs_in(revision.variables), Proof(frozenset(), is_established=True)))
    is_unfinished = revision.outcome in (RUNNING, FAILED)
    return replace(
        revision,
        version=VERSION,
        changed=revision.networks | edited if _is_moved(previous, revision) else edited,
        changes=describe_changes(previous, revision),
        has_succeeded=has_succeeded,
        proofs=proofs,
        way_back=revision.way_back or (None if is_unfinished else []),
        open_batch=revision.open_batch if is_unfinished else {},
    )
