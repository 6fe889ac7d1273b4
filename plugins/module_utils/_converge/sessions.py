"""Waits for BGP sessions, without trusting a report that is older than the change."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from .._base.findings import Finding
from .._objects.resources import SESSION
from .._objects.status import Session
from .._readiness.blockers import Blocker, Read
from .._readiness.sessions import session_blockers
from .context import Context

_LONGEST_SETTLE = 135.0  # frr-k8s polls every 120 s


class SessionWatch:
    """Create one before the change. frr-k8s rewrites a session's report only when it sees another state."""

    def __init__(self, context: Context, at_risk: Iterable[Session]) -> None:
        self._context = context
        cluster = context.cluster
        reported = {session: cluster.sessions[session] for session in at_risk if session in cluster.sessions}
        up = {session: state for session, state in reported.items() if state.is_up}
        self._before = {session: state for session, state in up.items() if not cluster.is_skipped(session.node)}

    def wait(self, sessions: Sequence[Session], also: Callable[[], list[Blocker]] = list) -> None:
        context = self._context
        settle = context.options.session_settle
        if settle is None:
            settle = min(_LONGEST_SETTLE, 0.15 * context.options.patience)
        believed_from = context.progress.now() + settle

        def unconfirmed() -> list[Blocker]:
            if context.progress.now() >= believed_from:
                return []
            current = context.cluster.sessions
            return [_old_report(session) for session, old in self._before.items() if current.get(session) == old]

        beside = context.waiter.news.beside_sessions(also)
        context.waiter.wait_for(lambda: beside() + session_blockers(sessions, context.cluster) + unconfirmed())


def _old_report(session: Session) -> Blocker:
    finding = Finding(
        "bgp-session-down", f"frr-k8s has not reported on the {session.title} since the change", node=session.node
    )
    return Blocker(f"a new report on the {session.title}", finding, (Read(SESSION),))
