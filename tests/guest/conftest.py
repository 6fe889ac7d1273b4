"""A cluster with a freshly installed guest in it, for each test."""

import contextlib

import pytest

pytest.register_assert_rewrite("bonding")

from bonding import Node  # noqa: E402

from guestlab import site  # noqa: E402
from guestlab.cluster import Kubelet, grant_only_bond_role, wait_until_ready  # noqa: E402
from guestlab.guest import Guest  # noqa: E402
from lab.facade import Lab  # noqa: E402
from lab.kube import until  # noqa: E402


@pytest.fixture
def install(tmp_path):
    """Boots the guest with the given files. Its console, its journal and each run's output stay in tmp_path."""
    with contextlib.ExitStack() as stack:

        def boot(files, tagged=False):
            guest = stack.enter_context(Guest(tmp_path / "guest", files, tagged=tagged))
            stack.callback(lambda: (tmp_path / "journal.log").write_text(guest.journal()))
            lab = stack.enter_context(Lab(tmp_path / "lab", workers=["wk-1"]))
            stack.callback(lab.check)
            grant_only_bond_role(lab)
            kubelet = stack.enter_context(Kubelet(lab.client, dual_stack=tagged))
            guest.wait_for_boot(1)
            if tagged:
                until(lambda: guest.reachable(site.ADDRESS_V6), "the node to answer over IPv6", 120)
            node = Node(guest, lab, kubelet, tmp_path, f".{site.VLAN}" if tagged else "")
            wait_until_ready(lab.client, guest.boot_id())
            stack.callback(node.kill_runs)
            return node

        yield boot
