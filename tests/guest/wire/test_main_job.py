"""The main job, by the playbooks, through the real nmstate and FRR, against a switch that `fabric` has configured."""

from golden.files import texts_in
from guestlab.wire_fabric import CABLES, SWITCH, GeneratedLeaf
from guestlab.wire_switch import JUMBO, TENANTS
from integration.playbook import run_playbook
from lab import kube

from .operating import BOND, PATIENT, Kernel, example, reaches, start_pod

AMBER = TENANTS["amber"]


def test_a_tenant_on_a_bond_that_is_then_reconfigured(site, tmp_path):
    """This is the test that CI runs."""
    site.reset(routing=True, leaf=GeneratedLeaf)
    audit, as_it_was = site.lab.server.audit, Kernel(site).outline()
    (tenant,) = example("vrf-lite")["vrf_lite"]
    tenant["uplinks"][0].update(interface="bond1", routes=[AMBER.static_route])

    def run(playbook, bond, **more):
        options = {"host_networks": [{"name": "trunk", "bonds": [bond]}], "vrf_lite": [tenant], **PATIENT, **more}
        options["switches"] = [{**SWITCH, "ports": CABLES}]
        variables = {f"day2net_{name}": value for name, value in options.items()}
        environment = {"KUBECONFIG": site.lab.kubeconfig}
        return run_playbook(f"day2net.cluster.{playbook}", workdir=tmp_path, variables=variables, env=environment)

    def configure_the_switch(bond):
        folder = tmp_path / "switches"
        run("fabric", bond, output_dir=str(folder), accept=["switch-file-incomplete"])
        site.leaf.load(texts_in(folder))

    def converge(bond):
        assert run("apply", bond).result["changed"]
        kernel = Kernel(site)
        assert kernel.ports("bond1") == bond["ports"]
        assert kernel.tables_with(AMBER.static_route["to"]) == [kernel.details("amber")["table"]]
        start_pod(site, "amber")
        assert reaches(site, "amber", AMBER.server)
        assert reaches(site, "amber", AMBER.static_server)
        mark = audit.mark()
        assert run("apply", bond).recap()["changed"] == 0
        assert audit.writes_since(mark) == []
        return kernel

    one_leg = {"name": "bond1", "mode": "lacp", "ports": ["ens7"], "options": {"lacp_rate": "fast"}}
    configure_the_switch(one_leg)
    site.leaf.add_server("amber")
    first = converge(one_leg)
    assert (first.details("bond1")["mode"], first.links["bond1"]["mtu"]) == ("802.3ad", 1500)

    edited = {**BOND, "mode": "balance-xor", "options": {"xmit_hash_policy": "layer3+4"}}
    configure_the_switch(edited)
    second = converge(edited)
    assert (second.details("bond1")["mode"], second.links["bond1"]["mtu"]) == ("balance-xor", JUMBO)

    run("remove", edited, remove="all")
    site.settle()
    assert Kernel(site).outline() == as_it_was
    assert site.lab.client.items(kube.NNCP) == []
