"""The comparison with nmcli's output."""

import pytest
from ansible_collections.day2net.cluster.plugins.module_utils._node.keyfile import parse
from ansible_collections.day2net.cluster.plugins.module_utils._node.profile import Profile
from ansible_collections.day2net.cluster.plugins.module_utils._node.readback import differences

BOND = "[connection] type=bond [bond] "
ROUTE = "[ipv4] route1=10.0.0.0/8 route1_options="


def compared(*texts):
    return differences(*(Profile("/x", parse(text.replace(" ", "\n"))) for text in texts))


@pytest.mark.parametrize(
    ("written", "read_back"),
    [
        ("[connection] type=802-3-ethernet", "[connection] id=a uuid=1 type=ethernet [ipv4] method=auto [proxy]"),
        ("[connection] master=b slave-type=bond [ipv4] method=auto", "[connection] controller=b port-type=bond"),
        ("[connection] autoconnect=true autoconnect-priority=0 future=1 [future] a=1", "[connection]"),
        ("[802-3-ethernet] mtu=0 mac-address=2:0:0:0:0:a", "[ethernet] mac-address=02:00:00:00:00:0A"),
        ("[ipv4] address0=192.0.2.2/24 gateway=192.0.2.1", "[ipv4] address1=192.0.2.2/24,192.0.2.1"),
        ("[ipv4] gateway=192.0.2.1 never-default=true route-metric=-1", "[ipv4] never-default=true"),
        ("[ipv6] dns=FD00::01 dns-search= route0=::/0,::,5", "[ipv6] dns=fd00::1; route1=::/0,,5"),
        (ROUTE + "table=254,onlink=yes,future=1,lock-mtu=false", ROUTE + "onlink=true,table=254"),
        (BOND + "mode=1 lacp_rate=0 future=1 active_slave=eno1", BOND + "mode=active-backup primary=eno1"),
        ("[vlan] id=5", "[connection] type=vlan [ethernet] [vlan] flags=1 id=5"),
    ],
)
def test_normalising_is_no_difference(written, read_back):
    assert compared(written, read_back) == []


@pytest.mark.parametrize(
    ("written", "read_back", "first"),
    [
        ("[connection] controller=b", "", "connection.controller: wrote b, but NetworkManager read nothing"),
        ("[connection] autoconnect-priority=2", "", "connection.autoconnect-priority: wrote 2"),
        ("[ethernet] mtu=9000", "[ethernet]", "ethernet.mtu: wrote 9000"),
        ("[ethernet] mtu=abc", "[ethernet]", "ethernet.mtu: NetworkManager ignores"),
        ("[ethernet] cloned-mac-address=Permanent", "[ethernet]", "ethernet.cloned-mac-address: NetworkManager"),
        ("[ipv4] address1=999.1.1.1/24", "", "ipv4.address1: NetworkManager ignores"),
        ("[ipv4] dns=192.0.2.1,192.0.2.2", "", "ipv4.dns: NetworkManager ignores"),
        ("[ipv4] dhcp-client-id=mac", "", "ipv4.dhcp-client-id: wrote mac"),
        (r"[ipv4] dhcp-hostname=a\q", "", "ipv4.dhcp-hostname: NetworkManager ignores"),
        ("[ipv6] dhcp-duid=ll", "", "ipv6.dhcp-duid: wrote ll"),
        (ROUTE + "table=main", ROUTE, "ipv4.routes: wrote 10.0.0.0/8 table=main"),
        (BOND + "mode=foo", BOND + "mode=balance-rr", "bond.mode: wrote foo, but NetworkManager read balance-rr"),
        (BOND + "mode=4 lacp_active=0", BOND + "mode=802.3ad", "bond.lacp_active: wrote false"),
        ("[vlan] id=5", "[vlan]", "vlan.id: wrote 5"),
    ],
)
def test_a_loss_is_named(written, read_back, first):
    assert compared(written, read_back)[0].startswith(first)
