"""A run that is killed after any of its writes is finished by the next."""

import pytest
from faults import WORKERS, Killed, Line, assert_settled, at_write, kill, routed, state_of, succeeds
from scenario import PEER
from tenants import UPLINK, evpn, example, onyx

from lab import kube

EDITED = routed(vlan=111, storage=(), peers=({**PEER, "address": "192.0.2.2"},))
JOINED = {"evpn": evpn(), "pod_vrfs": example("pod-vrfs.yml")["pod_vrfs"][:1]}
REJOINED = {"evpn": evpn(onyx(), uplinks=[{**UPLINK, "vlan": 60}]), "pod_vrfs": [{**JOINED["pod_vrfs"][0], "table": 9}]}
# The workers; the variables of an apply, an edit and a removal; and the most writes that one of them takes.
STORIES = {
    "routed": (WORKERS, [routed(), EDITED, {**EDITED, "state": "absent"}], 12),
    "joined": (
        [],
        [JOINED, {**REJOINED, "prune": True}, {**REJOINED, "evpn": evpn(onyx(), state="absent"), "state": "absent"}],
        8,
    ),
}


@pytest.fixture(scope="session")
def undisturbed(running_lab):
    """For a story, the writes and the resulting state of each step."""
    known = {}

    def tell(story):
        workers, steps, _ = STORIES[story]
        if story not in known:
            running_lab.reset(workers=workers)
            lines = [Line(running_lab) for _ in steps]
            told = []
            for line, variables in zip(lines, steps):
                result = line.run(variables)
                assert result["ready"], result["msg"]
                told.append((line.writes, state_of(running_lab)))
            known[story] = told
        return known[story]

    return tell


@pytest.mark.parametrize(
    ("story", "write"), [(story, write) for story, (_, _, most) in STORIES.items() for write in range(1, most + 1)]
)
@pytest.mark.slow
def test_killed_after_each_write_of_an_apply_an_edit_and_a_removal(running_lab, undisturbed, story, write):
    lab, (workers, steps, most), expected = running_lab, STORIES[story], undisturbed(story)
    assert max(writes for writes, _ in expected) == most
    lab.reset(workers=workers)
    for variables, (writes, state) in zip(steps, expected):
        if write <= writes:
            with pytest.raises(Killed):
                Line(lab, at_write(write, kill)).run(variables)
            # Waiting for the Lease to lapse has a test of its own.
            lab.client.patch(kube.LEASE, "day2net", {"spec": {"renewTime": "2020-01-01T00:00:00.000000Z"}}, "day2net")
        succeeds(lab, variables)
        assert state_of(lab) == state
        assert_settled(lab, variables)
