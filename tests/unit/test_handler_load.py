"""The estimate of the handlers' requests, and its warning."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._plan import handler_load
from scenario import findings
from steering import storage, wanted, zoned_site

# Five handlers, of which four are on workers.
ONE_NODE, SHARED = 30 + 4 * 6, 4 * 30 + 6
OTHER = storage(name="backup", tag=8)


@pytest.mark.parametrize(
    ("options", "policies", "run", "upgrade"),
    [
        (wanted(1400), 4, 4 * ONE_NODE, 4 * ONE_NODE),
        ({**wanted(1400), "limit": "wk-1"}, 4, ONE_NODE, 4 * ONE_NODE),
        ({**wanted(), "state": "absent"}, 0, 4 * (ONE_NODE + 5), 0),
        ({"host_networks": [storage(name="backup", tag=8, shared=True)]}, 5, SHARED, 4 * ONE_NODE + SHARED),
        ({"host_networks": [storage(), OTHER], "layout": "per_node"}, 4, 4 * (ONE_NODE + 5), 4 * ONE_NODE),
    ],
)
def test_the_estimate(options, policies, run, upgrade):
    site = zoned_site()
    site.changes(**wanted())
    expected = {"handlers": 5, "policies": policies, "run_requests": run, "upgrade_requests": upgrade}
    assert site.plans(**options)["handler_load"] == expected


def test_a_run_that_adds_policies_warns_from_the_threshold_on(monkeypatch):
    site = zoned_site()
    monkeypatch.setattr(handler_load, "_HEAVY", 21)
    assert findings(site.plans(**wanted()), "handler-load-high") == []
    monkeypatch.setattr(handler_load, "_HEAVY", 20)
    site.warns("handler-load-high", **wanted(), naming=["4 policies on 5 nmstate handlers", "216 at every upgrade"])
    site.changes(**wanted())
    assert findings(site.plans(**wanted(1400)), "handler-load-high") == []


@pytest.mark.parametrize(
    ("layout", "ending"),
    [
        ("per_network", "432 at every upgrade; 216 with day2net_layout: per_node; 252 with shared on every network"),
        ("per_node", "216 at every upgrade"),
    ],
)
def test_the_warning_names_only_layouts_that_are_cheaper(monkeypatch, layout, ending):
    monkeypatch.setattr(handler_load, "_HEAVY", 1)
    found = zoned_site().warns("handler-load-high", host_networks=[storage(), OTHER], layout=layout)
    assert found["message"].endswith(ending)
