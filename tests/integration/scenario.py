"""Variables and assertions that the tests of the module `network` share. They judge by the lab's truth."""

import contextlib
import re
import threading

import pytest

from lab import kube
from lab.advertisements import GENERATED
from lab.kube import labels_of, name_of, until
from lab.world import HANDLERS

WORKER = {"node-role.kubernetes.io/worker": ""}
WORKERS = ["wk-1", "wk-2", "wk-3"]
PEER = {"address": "192.0.2.1", "asn": 64513}
POOL = {"subnet": "192.0.2.0/24", "pool": "192.0.2.10-192.0.2.200"}
PEER6 = {"address": "2001:db8:110::1", "asn": 64513}
POOL6 = {"subnet": "2001:db8:110::/64", "pool": "2001:db8:110::10-2001:db8:110::ff"}
OUR_KINDS = (kube.RA, kube.FRR_CONFIG, kube.NNCP, kube.CUDN)
# For runs that are meant to give up. Long enough that a busy machine does not make them give up early.
SHORT = 3
# One batch, since each batch costs seconds. Tests of pacing pass batch=None, which is the default.
QUICK = {"patience": 20, "session_settle": 1, "batch": ["100%"]}

RELEASED = [name for name in HANDLERS if name != "main"]

one_worker = pytest.mark.lab(workers=["wk-1"])
two_workers = pytest.mark.lab(workers=["wk-1", "wk-2"])
every_handler = pytest.mark.parametrize(
    "handler", [pytest.param(name, marks=pytest.mark.lab(handler=name)) for name in RELEASED]
)


def stated(mapping):
    return {key: value for key, value in mapping.items() if value is not None}


def uplink(**changes):
    return stated({"node_selector": WORKER, "interface": "ens5", "vlan": 110, "ipv4": POOL, "peers": [PEER], **changes})


def second_leaf(**changes):
    pool = {"subnet": "198.51.100.0/24", "pool": "198.51.100.10-198.51.100.200"}
    peers = [{"address": "198.51.100.1", "asn": 64513}]
    return uplink(**{"interface": "ens6", "vlan": 120, "ipv4": pool, "peers": peers, **changes})


def amber(*uplinks, **changes):
    tenant = {"name": "amber", "namespaces": ["amber-apps"], "subnets": ["10.10.0.0/16"], "asn": 64512}
    return {**tenant, "uplinks": list(uplinks) or [uplink()], **changes}


def teal(*uplinks, **changes):
    tenant = {"name": "teal", "namespaces": ["teal-apps"], "subnets": ["10.20.0.0/16"], **changes}
    return amber(*(uplinks or [second_leaf(interface="ens5", vlan=111)]), **tenant)


def findings(result, code):
    return [finding for finding in result["findings"] if finding["code"] == code]


def finding(result, code):
    """One cause is one finding, however many nodes it has."""
    found = findings(result, code)
    assert len(found) == 1, result["findings"]
    return found[0]


def written(events):
    """Verb, resource and name of each write, less the run's own Lease and revision, and its requests for a report."""
    writes = [(event["verb"], event["objectRef"]["resource"], event["objectRef"].get("name")) for event in events]
    lasting = [write for write in writes if write[1] not in (kube.LEASE.plural, kube.NNS.plural)]
    return [write for write in lasting if not str(write[2]).startswith("day2net-revision-")]


class Outcomes:
    """What a test expects of a run. A subclass has `run`, which leaves the writes that it tried in `self.writes`."""

    def succeeds(self, *tenants, **options):
        result = self.run(*tenants, **options)
        assert not result.get("failed"), result["msg"]
        return result

    def changes(self, *tenants, **options):
        result = self.succeeds(*tenants, **options)
        assert result["changed"]
        assert result["ready"]
        return result

    def leaves_alone(self, *tenants, **options):
        result = self.succeeds(*tenants, **options)
        assert not result["changed"]
        assert self.writes == []
        return result

    def only_records(self, *tenants, **options):
        """Other variables for the same objects. They are noted for heal, once."""
        result = self.succeeds(*tenants, **options)
        assert (result["changed"], result["plan"]) == (False, [])
        assert [write for write in self.writes if not re.search("/leases/|day2net-revision-", str(write))] == []
        return self.leaves_alone(*tenants, **options)

    def converges(self, *tenants, **options):
        """Apply, and prove that a rerun has nothing to do. `self.writes` are those of the first run."""
        result = self.changes(*tenants, **options)
        writes = self.writes
        self.leaves_alone(*tenants, **options)
        self.writes = writes
        return result

    def fails(self, code, *tenants, naming=(), **options):
        result = self.run(*tenants, **options)
        assert result.get("failed"), result["findings"]
        assert not result["ready"]
        assert "error" in [found["severity"] for found in findings(result, code)], result["msg"]
        assert [name for name in naming if name not in result["msg"]] == [], result["msg"]
        assert "Traceback" not in result["msg"]
        assert '{"' not in result["msg"]
        return result

    def refuses(self, code, *tenants, **options):
        """A refusal comes before the first write, and check mode gives it too."""
        for check_mode in (True, False):
            result = self.fails(code, *tenants, check_mode=check_mode, **options)
            assert self.writes == []
            assert not result["changed"]
        return result


class Scenario(Outcomes):
    def __init__(self, lab, driver):
        self.lab, self.driver = lab, driver
        self.workers = [name for name in WORKERS if name in lab.world.sims]  # those that the test starts with

    def run(self, *tenants, **options):
        """Run the module. The writes that it tried, by the audit log, are left in `self.writes`."""
        mark = self.lab.server.audit.mark()
        result = self.driver.network(**{"vrf_lite": list(tenants), **QUICK, **options})
        self.writes = self.lab.server.audit.writes_since(mark)
        return result

    def addresses(self, interface="ens5.110", nodes=None):
        return {node: self.lab.addresses(node, interface) for node in self._or_workers(nodes)}

    def _or_workers(self, nodes):
        assert nodes or self.workers, "no node to look at"
        return nodes or self.workers

    def having(self, interface):
        return [node for node in sorted(self.lab.world.sims) if interface in self.lab.interfaces(node)]

    def names(self, kind):
        return [name_of(obj) for obj in self.lab.client.items(kind) if GENERATED not in labels_of(obj)]

    def policy_of(self, node):
        policies = self.lab.client.items(kube.NNCP)
        (policy,) = [policy for policy in policies if policy["spec"]["nodeSelector"] == {kube.HOSTNAME: node}]
        return policy

    def router(self, node, vrf="amber"):
        self.lab.settle()
        return self.lab.frr.routers[node][vrf]

    def assert_routed(self, nodes=None, interface="ens5.110", peer="192.0.2.1", vrf="amber"):
        """The uplink is in the VRF, the session is up, and the tenant's subnet is sent over it."""
        nodes = self._or_workers(nodes)
        for node in nodes:
            assert self.lab.interfaces(node)[interface].get("controller") == vrf, node
            assert self.lab.sessions(node).get((vrf, peer)) == "Established", node
        self.lab.settle()
        for node in nodes:
            assert self.lab.frr.routers[node][vrf].neighbors[peer].advertised, node
        assert {ra["status"]["status"] for ra in self.lab.client.items(kube.RA)} == {"Accepted"}

    def assert_nothing_left(self):
        assert {kind.kind: self.names(kind) for kind in OUR_KINDS if self.names(kind)} == {}

    @contextlib.contextmanager
    def meanwhile(self, condition, action):
        """Do `action` as soon as `condition` holds, while a run is under way."""
        done = threading.Event()

        def wait():
            until(condition, "the moment to step in", timeout=30)
            action()
            done.set()

        thread = self.lab.loop.thread(wait)
        yield
        thread.join()
        assert done.is_set()
