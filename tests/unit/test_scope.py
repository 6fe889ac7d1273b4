"""`limit` and `skip`."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._schema.control_values import node_limit
from ansible_collections.day2net.cluster.plugins.module_utils._schema.schema import BadValueError
from scenario import amber, findings
from steering import WORKERS, ZONE, make_sick, mtus, states, wanted, zoned_site


@pytest.fixture
def site():
    return zoned_site()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"limit": ["wk-3"]}, ["wk-3"]),
        ({"limit": {ZONE: "a"}}, ["wk-1", "wk-2"]),
        ({"skip": "wk-1"}, ["wk-2", "wk-3", "wk-4"]),
        ({"limit": f"{ZONE}=b", "skip": ["wk-4"]}, ["wk-3"]),
    ],
)
def test_only_the_chosen_nodes_change_and_get_the_addresses_of_a_whole_run(site, options, expected):
    whole = zoned_site()
    whole.changes(**wanted())
    result = site.succeeds(**wanted(), **options)
    assert (site.having("ens5.7"), result["changed"], result["ready"]) == (expected, True, False)
    assert states(result) == {name: "ready" if name in expected else "skipped" for name in WORKERS}
    site.leaves_alone(**wanted(), **options)
    site.converges(**wanted())
    assert [site.addresses("ens5.7", name) for name in WORKERS] == [whole.addresses("ens5.7", name) for name in WORKERS]


def test_a_sick_node_that_is_skipped_holds_up_no_edit_and_no_verify(site):
    site.changes(**wanted())
    make_sick(site, "wk-2")
    site.refuses("node-not-ready", **wanted(1400))
    site.succeeds(**wanted(1400), skip="wk-2")
    assert mtus(site) == [1400, 1500, 1400, 1400]
    seen = site.succeeds(module="network_info", **wanted(1400), skip="wk-2")
    assert (seen["findings"], seen["ready"]) == ([], False)


def test_a_removal_spares_the_nodes_that_are_left_out(site):
    site.changes(**wanted())
    site.succeeds(**wanted(), state="absent", skip="wk-2")
    assert site.having("ens5.7") == ["wk-2"]
    site.converges(**wanted(), state="absent")
    assert site.having("ens5.7") == []


def test_one_policy_for_all_nodes_cannot_leave_one_out(site):
    site.refuses("reaches-skipped-nodes", **wanted(tag=8, shared=True), limit={ZONE: "a"}, nodes=["wk-3", "wk-4"])


def test_a_first_advertisement_waits_for_a_run_with_no_limit(site):
    result = site.plans(vrf_lite=[amber()], limit="wk-1")
    assert "RouteAdvertisements" not in [entry["kind"] for entry in result["plan"]]
    assert any("RouteAdvertisements" in each["message"] for each in findings(result, "left-for-later"))
    assert "RouteAdvertisements" in [entry["kind"] for entry in site.plans(vrf_lite=[amber()], skip="wk-1")["plan"]]


@pytest.mark.parametrize(
    ("options", "naming"),
    [
        ({"skip": "wk-22"}, ["skip", "no node wk-22", "Did you mean wk-2?"]),
        ({"limit": {ZONE: "c"}}, ["no node is left"]),
        ({"limit": "wk-1", "skip": "wk-1"}, ["no node is left"]),
        ({"limit": []}, ["limit", "empty"]),
    ],
)
def test_a_choice_that_cannot_be_meant_is_refused(site, options, naming):
    site.refuses("invalid-value", **wanted(), **options, naming=naming)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((text, ["wk-1", "wk-2"]) for text in ("wk-1,wk-2", " WK-1  wk-2\n", "[wk-1, wk-2]", "- wk-1\r\n- wk-2")),
        (["wk-1", "", "wk-2, wk-1"], ["wk-1", "wk-2"]),
        *(
            (text, {"zone": "a", "rack": "x"})
            for text in ("zone=a, rack = x", "{zone: a, rack: x}", "zone: a\nrack: x")
        ),
    ],
)
def test_nodes_as_people_type_them(typed, expected):
    assert node_limit(typed) == node_limit(expected) == expected


@pytest.mark.parametrize("typed", ["wk-1, zone=a", "zone=a, zone=b", "[wk-1", "wk-*", [7], {}])
def test_what_names_no_nodes(typed):
    with pytest.raises(BadValueError):
        node_limit(typed)


def test_labels_to_skip_that_no_node_has_refuse_a_write_and_only_that():
    site, code, options = zoned_site(), "skip-matches-nothing", {**wanted(), "skip": {ZONE: "c"}}
    assert f"{ZONE}=c" in str(site.refuses(code, **options))
    site.changes(**options, accept=[code])
    site.warns(code, **options)
    assert site.run("network_info", **options)["ready"]
    site.add_node("wk-9")
    site.refuses(code, mode="heal", skip={ZONE: "c"})


def test_labels_that_no_node_has_are_no_limit():
    assert "no node is left" in str(zoned_site().refuses("invalid-value", **wanted(), limit={ZONE: "c"}))


def test_labels_to_skip_that_a_node_has_pass():
    site = zoned_site()
    site.allows(**wanted(), skip={ZONE: "a"}, sparing=["skip-matches-nothing"])
