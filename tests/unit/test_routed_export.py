"""Networks that are advertised in the default VRF come out as day2net_routed, and adopting that keeps every route."""

import pytest
from faults import Killed
from routed import CONSENTS, DEFAULT, ROUTER, routed, teal
from scenario import WORKER, findings, uplink
from staffed_site import StaffedSite
from whole_objects import BY_LABEL, CORE, DEFAULT_NETWORK, advertisement, blue, core

from golden import situations as s
from lab import kube
from lab.advertisements import GENERATED

BLUE = {"name": "blue", "namespaces": ["blue-apps"], "topology": "Layer3", "subnets": ["10.40.0.0/16"]}
PEERS = {"asn": 64500, "connected_check": True, "uplinks": [{"peers": [{"address": ROUTER["address"], "asn": 64501}]}]}


class WatchedSite(StaffedSite):
    """Keeps what every node announces after each of the operators' turns."""

    seen = None
    deletions_left = None  # of advertisements and peerings, before the run is killed

    def __call__(self, method, url, headers, body):
        if self.deletions_left == 0:
            raise Killed
        if self.deletions_left and method == "DELETE" and "dryRun" not in url:
            self.deletions_left -= 1
        return super().__call__(method, url, headers, body)

    def announced(self):
        routers = {node: self.frr.routers[node].get("") for node in self.machines}
        return {
            (node, address, prefix)
            for node, router in routers.items()
            for address, neighbor in (router.neighbors.items() if router else ())
            for prefix in neighbor.advertised
        }

    def settle(self):
        super().settle()
        if self.seen is not None:
            self.seen.append(self.announced())

    def adopts_unnoticed(self, variables):
        before, self.seen = self.announced(), []
        assert before
        self.changes(**variables, adopt=True)
        self.settle()
        assert all(announced == before for announced in self.seen)
        self.leaves_alone(**variables)
        assert self.run("export")["variables"] == variables

    def names(self, kind):
        return sorted(name for (_, name), item in self.objects[kind].items() if GENERATED not in kube.labels_of(item))


def by_hand(*advertisements, peerings=None):
    site = WatchedSite(workers=["wk-1", "wk-2"])
    site.add_namespace("blue-apps")
    site.add_pod("blue-apps", "web-1")
    site.add(kube.CUDN, "blue", labels=blue()["labels"], spec=blue()["spec"])
    for entry in peerings or [core()]:
        site.add(kube.FRR_CONFIG, entry["name"], s.FRR, entry["labels"], spec=entry["spec"])
    for entry in advertisements or [advertisement()]:
        site.add(kube.RA, entry["name"], spec=entry["spec"])
    site.settle()
    return site


def with_neighbor(name="core", labels=CORE, **keys):
    entry = {**core(), "name": name, "labels": labels}
    entry["spec"]["bgp"]["routers"][0]["neighbors"][0].update(keys)
    return entry


def test_all_three_objects_become_one_variable():
    site = by_hand()
    result = site.run("export")
    assert (result["variables"], result["findings"]) == ({"routed": {**PEERS, "networks": [BLUE]}}, [])
    site.adopts_unnoticed(result["variables"])
    assert site.names(kube.RA) == ["day2net-blue"]
    assert "core" not in site.names(kube.FRR_CONFIG)


@pytest.mark.parametrize("selector", [{"matchLabels": CORE}, {}], ids=["by-label", "every-source"])
def test_the_default_network_is_adopted_without_consent(selector):
    both = advertisement(DEFAULT_NETWORK, BY_LABEL, frrConfigurationSelector=selector)
    site = by_hand(both, peerings=[with_neighbor(toReceive={"allowed": {"mode": "all"}})])
    variables = site.run("export")["variables"]
    assert variables == {"routed": {**PEERS, "receive": "all", "networks": [DEFAULT, BLUE]}}
    site.adopts_unnoticed(variables)
    assert site.names(kube.RA) == ["day2net-blue", "day2net-default"]


@pytest.mark.parametrize("deletions", [1, 2])
def test_an_adoption_that_is_killed_among_its_deletions_is_finished_by_the_next(deletions):
    site = by_hand(peerings=[core(), with_neighbor("core-2", address="10.250.0.2")])
    variables, before = site.run("export")["variables"], site.announced()
    site.deletions_left = deletions
    with pytest.raises(Killed):
        site.run(**variables, adopt=True)
    site.deletions_left = None
    site.sleep(600)  # until its Lease has expired
    assert site.announced() == before
    site.changes(**variables, adopt=True)
    assert (site.names(kube.RA), site.announced()) == (["day2net-blue"], before)
    assert not {"core", "core-2"}.intersection(site.names(kube.FRR_CONFIG))


def test_a_peering_that_would_lose_a_setting_stays_whole_and_is_referred_to():
    site = by_hand(peerings=[with_neighbor(connectTime="10s")])
    variables = site.run("export")["variables"]
    assert variables["routed"] == {"peering_labels": CORE, "networks": [BLUE]}
    assert [entry["name"] for entry in variables["frr_configurations"]] == ["core"]
    site.adopts_unnoticed(variables)


def test_a_network_never_gains_the_peers_of_another():
    edge = with_neighbor("edge", {"peers": "edge"}, address="10.250.0.2")
    to_edge = advertisement(
        DEFAULT_NETWORK, name="to-the-edge", frrConfigurationSelector={"matchLabels": edge["labels"]}
    )
    site = by_hand(advertisement(), to_edge, peerings=[core(), edge])
    variables = site.run("export")["variables"]
    assert variables["routed"] == {**PEERS, "networks": [BLUE]}
    assert [entry["name"] for entry in variables["route_advertisements"]] == ["to-the-edge"]
    site.adopts_unnoticed(variables)


@pytest.mark.parametrize("more", [{"advertisements": ["PodNetwork", "EgressIP"]}, {"targetVRF": "default"}], ids=str)
@pytest.mark.parametrize("selector", [BY_LABEL, DEFAULT_NETWORK], ids=["cudn", "default"])
def test_an_advertisement_that_says_more_comes_out_whole(selector, more):
    result = by_hand(advertisement(selector, **more)).run("export")
    assert "routed" not in result["variables"]
    assert {"route_advertisements", "frr_configurations"} <= result["variables"].keys()
    assert not findings(result, "not-exported")


def test_an_adoption_that_would_drop_a_peer_is_refused():
    elsewhere = {**PEERS, "uplinks": [{"peers": [{"address": "10.250.0.2", "asn": 64501}]}], "networks": [DEFAULT]}
    site = by_hand(advertisement(DEFAULT_NETWORK))
    site.refuses("adoption-loses-settings", routed=elsewhere, adopt=True, naming=["default network", "core"])
    site.refuses("adoption-loses-settings", routed=elsewhere, frr_configurations=[core()], adopt=True)


def test_an_adoption_is_not_refused_for_an_ip_family_that_a_node_lacked_before():
    of_workers = with_neighbor("core-6", address="fd00:250::1")
    of_workers["spec"]["nodeSelector"] = {"matchLabels": WORKER}
    site = by_hand(advertisement(DEFAULT_NETWORK), peerings=[core(), of_workers])
    site.warns("advertisement-without-peer", nodes=["cp-1"], **site.run("export")["variables"], adopt=True)


def test_a_peering_that_no_advertisement_used_is_not_taken():
    site = by_hand(peerings=[core(), with_neighbor("theirs", {"team": "storage"})])
    site.changes(routed={**PEERS, "networks": [BLUE]}, adopt=True)
    assert "theirs" in site.names(kube.FRR_CONFIG)


def test_a_limited_adoption_deletes_nothing():
    site = by_hand()
    site.run(routed={**PEERS, "networks": [BLUE]}, adopt=True, limit=["wk-1"])
    assert not [write for write in site.writes if write.startswith("DELETE") and "core" in write]


def test_our_own_networks_come_back_with_their_uplinks():
    site = StaffedSite(workers=["wk-1", "wk-2"])
    control_plane = {"node_selector": {kube.HOSTNAME: "cp-1"}, "asn": 64600, "peers": [ROUTER]}
    uplinks = [uplink(node_selector=WORKER), control_plane]
    site.converges(routed=routed(DEFAULT, teal(), uplinks=uplinks, receive=["203.0.113.0/24"]), accept=CONSENTS)
    result = site.run("export")
    assert (list(result["variables"]), result["findings"]) == (["routed"], [])
    assert [entry["asn"] for entry in result["variables"]["routed"]["uplinks"]] == [64512, 64600]
    site.only_records(**result["variables"])
