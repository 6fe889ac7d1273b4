"""A pod VRF of the network operator's is ready only once the operator has generated its attachment."""

from scenario import finding
from tables import Site
from tenants import red


def test_an_entry_without_its_attachment_is_not_ready():
    code, site, pod_vrfs = "definition-not-generated", Site(), [red(managed_by="network_operator")]
    assert not site.fails(code, pod_vrfs=pod_vrfs, patience=1)["ready"]
    looked = site.run("network_info", pod_vrfs=pod_vrfs)
    assert (looked["ready"], finding(looked, code)["severity"]) == (False, "error")
    site.succeeds(pod_vrfs=pod_vrfs, accept=[code])
