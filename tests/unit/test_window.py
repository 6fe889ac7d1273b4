"""`batch_by`, `pause` and `deadline`."""

import re
from datetime import date, datetime, timedelta, timezone

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._schema import values
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import BadValueError
from hosts import network
from tables import Site

from lab import kube

ZONE = "topology.kubernetes.io/zone"
ZONES = {"wk-1": "b", "wk-2": "a", "wk-3": None, "wk-4": "b", "wk-5": "a", "wk-6": "a", "wk-7": "a"}
VLAN = {"vlans": [{"parent": "ens5", "id": 7}]}
WANTED = {"host_networks": [network(**VLAN)]}
SHARED = {"host_networks": [network(**VLAN, shared=True)]}
PAST = "2020-01-01 00:00 UTC"


@pytest.fixture
def zoned():
    site = Site(workers=[])
    for name, zone in ZONES.items():
        site.add_node(name, labels={ZONE: zone} if zone else {})
    return site


@pytest.fixture
def site():
    return Site(workers=["wk-1", "wk-2", "wk-3"])


def batches(result):
    lines = (re.search(r", batch \d+ of \d+: (.*)", line) for line in result["progress"])
    return [line[1].replace("wk-", "").replace(", ", "") for line in lines if line]


def in_seconds(seconds):
    return datetime.now(timezone.utc) + timedelta(seconds=seconds)


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        (["100%"], ["2567", "14", "3"]),
        ([1, "100%"], ["2", "567", "14", "3"]),
        ([3], ["256", "7", "14", "3"]),
    ],
)
def test_no_batch_holds_two_values_and_unlabelled_nodes_go_last(zoned, sizes, expected):
    assert batches(zoned.converges(**WANTED, batch=sizes, batch_by=ZONE)) == expected
    assert batches(zoned.changes(**WANTED, batch=sizes, batch_by=ZONE, state="absent")) == expected


def test_a_label_that_no_node_has_is_refused_unless_there_is_nothing_to_write(zoned):
    zoned.refuses("invalid-value", **WANTED, batch_by="topology.kubernetes.io/zones", naming=[f"Did you mean {ZONE}?"])
    zoned.changes(**WANTED)
    zoned.leaves_alone(**WANTED, batch_by="topology.kubernetes.io/zones")


def test_a_shared_policy_cannot_keep_zones_apart(zoned):
    zoned.refuses("policy-spans-batches", **SHARED, batch_by=ZONE, naming=["a, b, none"])
    zoned.allows(host_networks=[network(**VLAN, shared=True, node_selector={ZONE: "a"})], batch_by=ZONE)
    zoned.changes(**SHARED, batch_by=ZONE, accept=["policy-spans-batches"])
    zoned.leaves_alone(**SHARED, batch_by=ZONE)


def test_each_batch_is_followed_by_a_pause_that_may_outlast_patience(site):
    result = site.changes(**WANTED, batch=[1], pause="10m", patience=30)
    assert 1800 <= site.now() < 1900
    assert sum("Waiting for the pause to end" in line for line in result["progress"]) >= 1800 / 30
    site.leaves_alone(**WANTED, pause="10m")
    assert site.now() < 1900


FAULTS = {
    "node-not-ready": lambda site: site.edit(
        kube.NODE, "wk-1", {"status": {"conditions": [{"type": "Ready", "status": "False"}]}}
    ),
    "interface-missing": lambda site: site.edit_node("wk-1", {"name": "ens5.7", "state": "absent"}),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_what_goes_wrong_during_a_pause_reaches_no_other_node(site, fault):
    sleep = site.sleep

    def sleep_and_break(seconds):
        before = site.now()
        sleep(seconds)
        if before < 300 <= site.now():
            fault(site)

    site.sleep = sleep_and_break
    result = site.run(**WANTED, batch=[1], pause=600)
    assert (result["failed"], batches(result)) == (True, ["1"])
    assert ["wk-1"] in [found["nodes"] for found in result["findings"] if found["severity"] == "error"]
    assert set(site.having("ens5.7")) <= {"wk-1"}


def test_no_batch_starts_after_the_deadline_and_the_next_run_goes_on(site):
    paced = {**WANTED, "batch": [1], "pause": 3600}
    result = site.fails("deadline-reached", **paced, deadline=in_seconds(5400), naming=["batch 3 of 3"])
    assert (result["changed"], site.having("ens5.7")) == (True, ["wk-1", "wk-2"])
    assert batches(site.converges(**paced, deadline=in_seconds(1800))) == ["3"]


def test_a_deadline_that_has_passed_refuses_every_write_and_no_rerun(site):
    site.refuses("deadline-reached", **WANTED, deadline=PAST, naming=["2020-01-01T00:00:00+00:00"])
    site.refuses("deadline-reached", **WANTED, deadline=PAST, accept=["deadline-reached"])
    site.changes(**WANTED)
    site.leaves_alone(**WANTED, deadline=PAST)


@pytest.mark.parametrize(
    ("typed", "offset"),
    [
        ("2027-03-01T06:00:00+01:00", "+01:00"),
        (" 2027-03-01  6:00 +0100\n", "+01:00"),
        ("2027-03-01 06:00 -05", "-05:00"),
        ("2027-03-01t06:00:00.000z", "+00:00"),
        ("2027-03-01 06:00 UTC", "+00:00"),
        (datetime(2027, 3, 1, 6, tzinfo=timezone(timedelta(hours=5, minutes=30))), "+05:30"),
    ],
)
def test_a_deadline_as_it_is_typed(typed, offset):
    assert values.moment(typed) == values.moment(values.moment(typed)) == f"2027-03-01T06:00:00{offset}"


def test_a_deadline_with_no_offset_is_local():
    assert values.moment("2027-03-01 06:00") == datetime(2027, 3, 1, 6).astimezone().isoformat()


# YAML reads an unquoted 22:30 as 1350.
@pytest.mark.parametrize(
    "typed", ["22:30", 1350, date(2027, 3, 1), "2027-02-30 06:00", "2027-03-01 25:00", "2027-03-01 06:00 CET", "2h"]
)
def test_a_deadline_that_could_be_misread_is_refused(typed):
    with pytest.raises(BadValueError) as refused:
        values.moment(typed)
    assert "Give the day and the time" in refused.value.fix
