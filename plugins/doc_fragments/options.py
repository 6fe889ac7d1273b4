# Made by `make generate`; edit the source in plugins/module_utils instead.

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
"""

    NETWORKS = r"""
options:
  host_networks:
    description: Links, routes and resolvers on nodes.
    type: list
    elements: dict
    suboptions:
      name:
        description: Names the network and its policies.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      description:
        description: Free text, kept in its policies. Needs nmstate 2.2.33.
        type: str
      node_selector:
        description: Labels that a node must have. All nodes by default.
        type: dict
      shared:
        description: One policy for all nodes, which new nodes get unaided. Not with static addresses
          or match.
        type: bool
        default: false
      ethernets:
        description: NICs, each by name, by mac or by match.
        type: list
        elements: dict
        suboptions:
          name:
            description: The NIC's name. Beside mac, a name of your own for it.
            type: str
          match:
            description: A JMESPath test on each of a node's NICs, for where their names differ.
            type: str
          mac:
            description: The NIC's MAC by node name. Every selected node must be listed.
            type: dict
          mtu:
            description: The MTU in bytes. From 68 to 65535.
            type: int
          vfs:
            description: The number of SR-IOV virtual functions. Left as it is by default. From 0
              to 65535.
            type: int
          lldp:
            description: Listen to what the switch says of its port. Left as it is by default.
            type: bool
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
          description:
            description: Free text, kept in the link's profile.
            type: str
      infinibands:
        description: InfiniBand ports and partitions.
        type: list
        elements: dict
        suboptions:
          name:
            description: The port's name, or the partition's, such as ib0.8001.
            type: str
            required: true
          parent:
            description: The port under a partition. None for the port itself.
            type: str
          pkey:
            description: The partition's key, such as 0x8001. Needed with parent.
            type: raw
          mode:
            description: The IPoIB transport mode.
            type: str
            default: datagram
            choices:
              - datagram
              - connected
          mtu:
            description: The MTU in bytes. From 68 to 65535.
            type: int
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
          description:
            description: Free text, kept in the link's profile.
            type: str
      bonds:
        description: Bonds, each with ports or match.
        type: list
        elements: dict
        suboptions:
          name:
            description: The bond's name.
            type: str
            required: true
          mode:
            description: The mode, by name, by number (0 to 6), or lacp. Required, unless the entry
              is being removed.
            type: str
          ports:
            description: The NICs in the bond.
            type: list
            elements: str
          options:
            description: The kernel's bond options. miimon is 100 by default.
            type: dict
          match:
            description: A JMESPath test on each of a node's NICs, for where their names differ.
            type: str
          mtu:
            description: The MTU of the bond and its ports. That of the ports, or 1500, by default.
              From 68 to 65535.
            type: int
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
          description:
            description: Free text, kept in the link's profile.
            type: str
      vlans:
        description: VLANs.
        type: list
        elements: dict
        suboptions:
          name:
            description: The VLAN's name. By default parent.id, shortened where that is too long.
            type: str
          parent:
            description: The NIC or bond under it. Required, unless the entry is being removed.
            type: str
          id:
            description: The VLAN id. From 1 to 4094. Required, unless the entry is being removed.
            type: int
          mtu:
            description: The MTU in bytes. The parent's by default. From 68 to 65535.
            type: int
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
          description:
            description: Free text, kept in the link's profile.
            type: str
      vrfs:
        description: The nodes' own VRFs, which are no tenant's.
        type: list
        elements: dict
        suboptions:
          name:
            description: The VRF's name.
            type: str
            required: true
          table:
            description: Its routing table. OVN-Kubernetes deletes a VRF with a higher one. From 1
              to 999. Required, unless the entry is being removed.
            type: int
          ports:
            description: The links in it, which keep their addresses.
            type: list
            elements: str
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
          description:
            description: Free text, kept in the link's profile.
            type: str
      bridges:
        description: Bridges for VMs and pods.
        type: list
        elements: dict
        suboptions:
          name:
            description: The bridge's name.
            type: str
            required: true
          type:
            description: ovs for localnet networks, or linux for bridge networks. Required, unless
              the entry is being removed.
            type: str
            choices:
              - ovs
              - linux
          ports:
            description: The NIC, bond or VLAN under it.
            type: list
            elements: str
          vlans:
            description: The VLANs that a Linux bridge's ports carry, as ids and ranges (200-210).
              Every VLAN by default.
            type: list
            elements: raw
          native_vlan:
            description: The VLAN of untagged frames on that trunk. From 1 to 4094.
            type: int
          access_vlan:
            description: 'In the place of a trunk: the one VLAN of its ports, untagged. From 1 to
              4094.'
            type: int
          vlan_filtering:
            description: Whether a Linux bridge keeps VLANs apart. It does by default.
            type: bool
          stp:
            description: Run the spanning tree protocol.
            type: bool
            default: false
          multicast_snooping:
            description: Send multicast only to listeners. By default on for linux, off for ovs.
            type: bool
          mtu:
            description: The MTU of a Linux bridge itself. That of its ports by default. From 68 to
              65535.
            type: int
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
          description:
            description: Free text, kept in the link's profile.
            type: str
      routes:
        description: Static routes.
        type: list
        elements: dict
        suboptions:
          to:
            description: The destination subnet. Required, unless the entry is being removed.
            type: str
          via:
            description: The next hop. Without it the route is on-link.
            type: str
          metric:
            description: The route's metric. From 1 to 4294967295.
            type: int
          interface:
            description: The interface that it leaves by. Needed unless it has a type.
            type: str
          table:
            description: The routing table. The main one by default, or that of a VRF of this network.
              From 1 to 4294967295.
            type: int
          type:
            description: For a route that drops traffic.
            type: str
            choices:
              - blackhole
              - unreachable
              - prohibit
      route_rules:
        description: Rules that pick a routing table, each with from, to or both.
        type: list
        elements: dict
        suboptions:
          from:
            description: The source address or subnet.
            type: str
          to:
            description: The destination address or subnet.
            type: str
          table:
            description: The table to look in. The main one is 254. From 1 to 4294967295. Required,
              unless the entry is being removed.
            type: int
          priority:
            description: Lower ones are tried first. From 30000 up by default. From 0 to 4294967295.
            type: int
      dns:
        description: Resolvers. A list replaces the node's own, and one that is left out stays.
        type: dict
        suboptions:
          servers:
            description: The resolvers, in the order in which they are asked.
            type: list
            elements: str
          search:
            description: The search domains.
            type: list
            elements: str
          options:
            description: Options of resolv.conf, such as rotate or ndots:2.
            type: list
            elements: str
      bridge_mappings:
        description: The OVS bridge of each localnet.
        type: list
        elements: dict
        suboptions:
          localnet:
            description: The name that localnet networks use. Required, unless the entry is being
              removed.
            type: str
          bridge:
            description: The OVS bridge, which may be br-ex. Required, unless the entry is being removed.
            type: str
      extra_state:
        description: More nmstate state, merged over the rest; interfaces merge by name.
        type: dict
  vrf_lite:
    description: Tenant networks, each in a VRF with its own uplinks.
    type: list
    elements: dict
    suboptions:
      name:
        description: The network and its VRF; 15 characters at most.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      namespaces:
        description: The namespaces on this network. Missing ones are created; none is ever deleted.
          Required, unless the entry is being removed.
        type: list
        elements: str
      topology:
        description: The network's topology.
        type: str
        default: Layer3
        choices:
          - Layer2
          - Layer3
      subnets:
        description: The pods' subnets, one for each IP family. Each is a CIDR, or a mapping. Required,
          unless the entry is being removed.
        type: list
        elements: dict
        suboptions:
          cidr:
            description: The subnet. Required, unless the entry is being removed.
            type: str
          host_prefix:
            description: Layer3 only. The length of each node's share; 24 or 64 by default. From 1
              to 127.
            type: int
      mtu:
        description: The pods' MTU. The cluster network's by default. From 576 to 65536.
        type: int
      asn:
        description: The nodes' AS number in this VRF. From 1 to 4294967295. Required, unless the
          entry is being removed.
        type: int
      router_id:
        description: One BGP router ID for all nodes. By default each has its own.
        type: str
      receive:
        description: The word all, which is the default, or what to accept from the peers. Each is
          a prefix, or a mapping.
        type: list
        elements: dict
        suboptions:
          prefix:
            description: Alone, it matches exactly. Required, unless the entry is being removed.
            type: str
          ge:
            description: Accept the prefixes inside it that are at least this long. From 0 to 128.
            type: int
          le:
            description: Accept the prefixes inside it that are at most this long. From 0 to 128.
            type: int
      communities:
        description: 'Set on the tenant''s own prefixes: A:B, large:A:B:C, or a name such as no-export.'
        type: list
        elements: str
      connected_check:
        description: FRR's check that an IPv4 eBGP peer is connected, which FRR 10 can get wrong.
          Unset, it is off in new and edited FRRConfigurations.
        type: bool
      uplinks:
        description: The links out of the VRF. Several for two leaves, or one a rack. Required, unless
          the entry is being removed.
        type: list
        elements: dict
        suboptions:
          node_selector:
            description: Labels that a node must have. All nodes by default.
            type: dict
          shared:
            description: One policy for all nodes. Not with static addresses. A run labels each node
              once it has the tenant's VRF.
            type: bool
            default: false
          interface:
            description: A NIC or a bond. Required, unless the entry is being removed.
            type: str
          vlan:
            description: A VLAN id. Without it the interface itself is the uplink. From 1 to 4094.
            type: int
          name:
            description: The VLAN's name. By default parent.id, shortened where that is too long.
            type: str
          mtu:
            description: The MTU in bytes. From 68 to 65535.
            type: int
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
          peers:
            description: The BGP peers on this uplink.
            type: list
            elements: dict
            suboptions:
              address:
                description: The peer's address. Needed unless it is unnumbered.
                type: str
              unnumbered:
                description: Peer with the one router on this link, by its link-local address.
                type: bool
                default: false
              asn:
                description: The peer's AS number, or external for any but ours, or internal. Required,
                  unless the entry is being removed.
                type: raw
              bfd:
                description: True for BFD with FRR's timers, or the timers.
                type: dict
                suboptions:
                  enabled:
                    description: Whether BFD watches the session.
                    type: bool
                    default: true
                  receive_interval:
                    description: Milliseconds between packets received. From 10 to 60000.
                    type: int
                  transmit_interval:
                    description: Milliseconds between packets sent. From 10 to 60000.
                    type: int
                  detect_multiplier:
                    description: Lost packets that end the session. From 2 to 255.
                    type: int
              password:
                description: The session's password, from Ansible Vault. It is kept in a Secret.
                type: str
              password_secret:
                description: A kubernetes.io/basic-auth Secret in the frr-k8s namespace.
                type: str
              hold_time:
                description: Seconds, as 9 or 9s. Three keepalives by default. From 0 to 65535.
                type: int
              keepalive_time:
                description: Seconds. A third of the hold time by default. From 0 to 21845.
                type: int
              multihop:
                description: The peer is more than one hop away.
                type: bool
                default: false
              graceful_restart:
                description: The peer keeps the node's routes while FRR restarts.
                type: bool
                default: false
          routes:
            description: Static routes out of this uplink.
            type: list
            elements: dict
            suboptions:
              to:
                description: The destination subnet. Required, unless the entry is being removed.
                type: str
              via:
                description: The next hop. Without it the route is on-link.
                type: str
              metric:
                description: The route's metric. From 1 to 4294967295.
                type: int
  evpn:
    description: An EVPN underlay, and the tenant networks that join the fabric over it.
    type: dict
    suboptions:
      state:
        description: With absent, the VTEP and the underlay go, once no network is left.
        type: str
        default: present
        choices:
          - present
          - absent
      asn:
        description: The nodes' AS number in the underlay. From 1 to 4294967295.
        type: int
      fabric_asn:
        description: Gives the route targets, as (fabric_asn % 65536):VNI. From 1 to 4294967295.
        type: int
      vtep:
        description: A /32 on a dummy interface, on every node. With a name alone and no uplinks,
          a VTEP that exists. Required, unless the entry is being removed.
        type: dict
        suboptions:
          name:
            description: The VTEP's name.
            type: str
            required: true
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
      remote_vteps:
        description: The leaves' VTEPs, where outside the VTEP subnet. Nothing else is accepted from
          the underlay.
        type: list
        elements: str
        default: []
      connected_check:
        description: FRR's check that an IPv4 eBGP peer is connected, which FRR 10 can get wrong.
          Unset, it is off in new and edited FRRConfigurations.
        type: bool
      uplinks:
        description: The underlay's links and peers, in the default VRF.
        type: list
        elements: dict
        suboptions:
          node_selector:
            description: Labels that a node must have. All nodes by default.
            type: dict
          shared:
            description: One policy for all nodes. Not with static addresses. A run labels each node
              once it has the tenant's VRF.
            type: bool
            default: false
          interface:
            description: A NIC or a bond. Without it, peers use the node network.
            type: str
          vlan:
            description: A VLAN id. Without it the interface itself is the uplink. From 1 to 4094.
            type: int
          name:
            description: The VLAN's name. By default parent.id, shortened where that is too long.
            type: str
          mtu:
            description: The MTU in bytes. From 68 to 65535.
            type: int
          ipv4:
            description: IPv4 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
          ipv6:
            description: IPv6 addressing. None by default.
            type: dict
            suboptions:
              subnet:
                description: The link's subnet. Needed unless the address is dynamic.
                type: str
              pool:
                description: Ranges (first-last) or CIDRs from which nodes get an address.
                type: list
                elements: str
              nodes:
                description: Fixed addresses by node name. With no pool, every node must be listed.
                type: dict
              exclude:
                description: Addresses, ranges or CIDRs never handed out.
                type: list
                elements: str
              dhcp:
                description: Get the address by DHCP.
                type: bool
                default: false
              auto_gateway:
                description: Take the default route that comes with a dynamic address.
                type: bool
                default: false
              auto_routes:
                description: Take any routes that come with a dynamic address. Unless set, a new link
                  does.
                type: bool
              auto_dns:
                description: Take the resolvers that come with a dynamic address.
                type: bool
                default: false
              autoconf:
                description: Get an address from router advertisements. Follows dhcp by default.
                type: bool
          peers:
            description: The BGP peers on this uplink.
            type: list
            elements: dict
            suboptions:
              address:
                description: The peer's address. Needed unless it is unnumbered.
                type: str
              unnumbered:
                description: Peer with the one router on this link, by its link-local address.
                type: bool
                default: false
              asn:
                description: The peer's AS number, or external for any but ours, or internal. Required,
                  unless the entry is being removed.
                type: raw
              bfd:
                description: True for BFD with FRR's timers, or the timers.
                type: dict
                suboptions:
                  enabled:
                    description: Whether BFD watches the session.
                    type: bool
                    default: true
                  receive_interval:
                    description: Milliseconds between packets received. From 10 to 60000.
                    type: int
                  transmit_interval:
                    description: Milliseconds between packets sent. From 10 to 60000.
                    type: int
                  detect_multiplier:
                    description: Lost packets that end the session. From 2 to 255.
                    type: int
              password:
                description: The session's password, from Ansible Vault. It is kept in a Secret.
                type: str
              password_secret:
                description: A kubernetes.io/basic-auth Secret in the frr-k8s namespace.
                type: str
              hold_time:
                description: Seconds, as 9 or 9s. Three keepalives by default. From 0 to 65535.
                type: int
              keepalive_time:
                description: Seconds. A third of the hold time by default. From 0 to 21845.
                type: int
              multihop:
                description: The peer is more than one hop away.
                type: bool
                default: false
              graceful_restart:
                description: The peer keeps the node's routes while FRR restarts.
                type: bool
                default: false
          routes:
            description: Static routes out of this uplink.
            type: list
            elements: dict
            suboptions:
              to:
                description: The destination subnet. Required, unless the entry is being removed.
                type: str
              via:
                description: The next hop. Without it the route is on-link.
                type: str
              metric:
                description: The route's metric. From 1 to 4294967295.
                type: int
      peering_labels:
        description: The labels of someone else's underlay FRRConfigurations.
        type: dict
      networks:
        description: The tenant networks.
        type: list
        elements: dict
        suboptions:
          name:
            description: The network's name.
            type: str
            required: true
          state:
            description: Whether it should exist.
            type: str
            default: present
            choices:
              - present
              - absent
          namespaces:
            description: The namespaces on this network. Missing ones are created; none is ever deleted.
              Required, unless the entry is being removed.
            type: list
            elements: str
          topology:
            description: The network's topology.
            type: str
            default: Layer2
            choices:
              - Layer2
              - Layer3
          subnets:
            description: The pods' subnets, one for each IP family. Each is a CIDR, or a mapping.
              Required, unless the entry is being removed.
            type: list
            elements: dict
            suboptions:
              cidr:
                description: The subnet. Required, unless the entry is being removed.
                type: str
              host_prefix:
                description: Layer3 only. The length of each node's share; 24 or 64 by default. From
                  1 to 127.
                type: int
          mtu:
            description: The pods' MTU. The cluster network's by default. From 576 to 65536.
            type: int
          l2_vni:
            description: The fabric's VNI for the subnet. Layer2 needs it. From 1 to 16777215.
            type: int
          l3_vni:
            description: The fabric's VNI for the VPC. Layer3 needs it. From 1 to 16777215.
            type: int
          l2_route_target:
            description: Overrides the formula for l2_vni.
            type: str
          l3_route_target:
            description: Overrides the formula for l3_vni.
            type: str
          fabric_ranges:
            description: Ranges that the fabric hands out, and the overlay never does.
            type: list
            elements: str
          fabric_gateway_mac:
            description: The fabric's gateway MAC, checked against the overlay's.
            type: str
          persistent:
            description: Layer2 only. A VM keeps its address through restarts and migration.
            type: bool
            default: true
  pod_vrfs:
    description: Secondary networks that are in a VRF inside the pod.
    type: list
    elements: dict
    suboptions:
      name:
        description: The attachment's name, by which pods ask for it.
        type: str
        required: true
      namespace:
        description: Its namespace, created if missing. Required, unless the entry is being removed.
        type: str
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      vrf:
        description: The VRF's name inside the pod. Required, unless the entry is being removed.
        type: str
      table:
        description: Its routing table. The lowest free one by default. From 1 to 4294967295.
        type: int
      cni:
        description: The CNI plugin that makes the interface, as that plugin defines it. Required,
          unless the entry is being removed.
        type: dict
      managed_by:
        description: With network_operator, an additionalNetworks entry is written instead of the
          definition.
        type: str
        default: day2net
        choices:
          - day2net
          - network_operator
      node_selector:
        description: The nodes that must all have the plugin's master.
        type: dict
      resource_name:
        description: The device plugin's resource, for SR-IOV.
        type: str
      device_type:
        description: That resource's type. Only netdevice can join a VRF.
        type: str
        default: netdevice
  secondary_networks:
    description: VLANs of the site for VMs and pods, on a localnet or a bridge.
    type: list
    elements: dict
    suboptions:
      name:
        description: The network's name, by which VMs and pods ask for it.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      namespaces:
        description: The namespaces that may use it. Missing ones are created; none is ever deleted.
          Required, unless the entry is being removed.
        type: list
        elements: str
      localnet:
        description: The bridge mapping that it is on. Give this or bridge.
        type: str
      bridge:
        description: The Linux bridge that it is on.
        type: str
      vlan:
        description: Its VLAN id. Untagged by default. From 1 to 4094.
        type: int
      mtu:
        description: The workloads' MTU. That of the link underneath by default. From 576 to 65535.
        type: int
      subnets:
        description: Localnet only. Addresses to hand out, one subnet for each IP family. With none,
          that is left to the site.
        type: list
        elements: str
      exclude_subnets:
        description: Addresses, CIDRs or first-last ranges that are never handed out, such as the
          router's address.
        type: list
        elements: str
      node_selector:
        description: The nodes that must all have the mapping or bridge.
        type: dict
      bridge_marker:
        description: Bridge only. Schedule VMs where KubeVirt's bridge-marker has seen the bridge.
          True by default.
        type: bool
      mac_spoof_check:
        description: Bridge only. Drop frames from any MAC but the workload's own. False by default.
        type: bool
"""

    PREPARE = r"""
options:
  frr_configurations:
    description: FRRConfiguration objects, applied under one plan. An entry may also be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the FRRConfiguration, as upstream defines it. Required, unless the
          entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - FRRConfiguration
      namespace:
        description: The object's namespace. That of frr-k8s by default.
        type: str
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  frr_namespace:
    description: Where frr-k8s runs. Detected by default.
    type: str
  patience:
    description: Seconds without progress before a wait fails. From 1 to 86400.
    type: int
    default: 900
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    NETWORK = r"""
options:
  nncps:
    description: NodeNetworkConfigurationPolicy objects, applied under one plan. An entry may also
      be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the NodeNetworkConfigurationPolicy, as upstream defines it. Required,
          unless the entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - NodeNetworkConfigurationPolicy
  cudns:
    description: ClusterUserDefinedNetwork objects, applied under one plan. An entry may also be a
      whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the ClusterUserDefinedNetwork, as upstream defines it. Required,
          unless the entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - ClusterUserDefinedNetwork
  frr_configurations:
    description: FRRConfiguration objects, applied under one plan. An entry may also be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the FRRConfiguration, as upstream defines it. Required, unless the
          entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - FRRConfiguration
      namespace:
        description: The object's namespace. That of frr-k8s by default.
        type: str
  only:
    description: Act on these options alone.
    type: list
    elements: str
    choices:
      - host_networks
      - vrf_lite
      - evpn
      - pod_vrfs
      - secondary_networks
      - nncps
      - cudns
      - frr_configurations
  layout:
    description: Moves the run's networks to one policy for each network and node (per_network), or
      to two for each node (per_node). Unset, networks stay as they are stored and new ones follow
      them. A first run chooses by size.
    type: str
    choices:
      - per_network
      - per_node
  state:
    description: With absent, every network given is removed.
    type: str
    default: present
    choices:
      - present
      - absent
  prune:
    description: Remove this owner's networks that a defined list does not name, and free the addresses
      of departed nodes.
    type: bool
    default: false
  remove:
    description: 'For remove, the networks to remove: names, or all for every network that the variables
      name. Needed where the variables name more than one.'
    type: raw
  move_routes:
    description: Move to FRR the tenants' static routes that release 1.0.0 put into policies. Needed
      once, after the upgrade.
    type: bool
    default: false
  forget:
    description: 'Deleted nodes whose addresses are to be freed: names, or all. It removes no network.'
    type: raw
  partial:
    description: The lists are not complete, so other networks are neither reported nor pruned.
    type: bool
    default: false
  mode:
    description: rollback takes the networks from a revision. heal only gives nodes what they lack,
      by the record if no network is given.
    type: str
    default: apply
    choices:
      - apply
      - rollback
      - heal
  revision:
    description: For rollback, the revision to go back to. By default only the last change is undone.
      From 1 to 1000000000.
    type: int
  stepwise:
    description: For the roles. The task ends at each hook, and the module resume goes on from there.
    type: bool
    default: false
  before_batch:
    description: For the roles, a task file to run before each batch, with day2net_current_batch.
    type: str
  after_batch:
    description: For the roles, a task file to run after each batch. If it fails, the batch fails.
    type: str
  batch:
    description: Nodes changed at once, read like Ansible's serial. A failed batch ends the run.
    type: list
    elements: raw
    default:
      - 1
      - 25%
  layouts:
    description: Also return each node's links and peers, from which the report is drawn.
    type: bool
    default: false
  probe:
    description: Also test bonds, MTUs, routes and VNIs on the nodes themselves.
    type: bool
    default: false
  node_access:
    description: How nodes are reached. By default api for probes, and ssh for bond_primary.
    type: str
    choices:
      - api
      - ssh
  node_image:
    description: The image of the pod that gives access through the API. It needs only sleep and chroot.
    type: str
    default: registry.access.redhat.com/ubi9/ubi-minimal
  ssh_args:
    description: For probes over SSH, more arguments for ssh, such as -i and a key.
    type: list
    elements: str
    default: []
  owner:
    description: Marks every object. A run changes and prunes only its owner's objects.
    type: str
    default: default
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  frr_namespace:
    description: Where frr-k8s runs. Detected by default.
    type: str
  namespace:
    description: Holds the Lease, the revisions and the pods that reach nodes. Created at the first
      write.
    type: str
    default: day2net
  patience:
    description: Seconds without progress before a wait fails. From 1 to 86400.
    type: int
    default: 900
  reason:
    description: Why the run is made, such as a ticket's number. The revision and the report show
      it.
    type: str
  retries:
    description: New attempts for each failed policy in one run. From 0 to 100.
    type: int
    default: 2
  adopt:
    description: Take over objects of the same name that others made, and retire those that the networks
      replace.
    type: bool
    default: false
  session_settle:
    description: Seconds for which a BGP session that a change may have broken is not believed on
      an older report. frr-k8s polls every 120 s. By default 15% of patience, and 135 at most. From
      0 to 3600.
    type: int
  batch_by:
    description: A node label, such as the zone. No batch holds two of its values.
    type: str
  pause:
    description: Seconds to wait after each batch, after which its health is judged again. From 0
      to 86400.
    type: int
    default: 0
  deadline:
    description: A day and time, such as 2027-03-01 06:00 +01:00, after which no batch starts. Local
      time with no offset.
    type: str
  limit:
    description: 'Only these nodes: names, or a mapping of labels. The others are neither written
      for nor awaited.'
    type: raw
  skip:
    description: 'Not these nodes: names, or a mapping of labels.'
    type: raw
  drain:
    description: Drain a node before a change that breaks its workloads' links, and uncordon it after.
    type: bool
    default: false
  on_failure:
    description: With revert, a run that fails puts back every node that it changed, last first.
    type: str
    default: stop
    choices:
      - stop
      - revert
  approved:
    description: The result of a run in check mode, or the path of its file. A run that goes beyond
      it is refused.
    type: raw
  snapshot:
    description: 'A folder to read in place of the cluster: from the playbook snapshot, must-gather
      or oc adm inspect.'
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    NETWORK_INFO = r"""
options:
  nncps:
    description: NodeNetworkConfigurationPolicy objects, applied under one plan. An entry may also
      be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the NodeNetworkConfigurationPolicy, as upstream defines it. Required,
          unless the entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - NodeNetworkConfigurationPolicy
  cudns:
    description: ClusterUserDefinedNetwork objects, applied under one plan. An entry may also be a
      whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the ClusterUserDefinedNetwork, as upstream defines it. Required,
          unless the entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - ClusterUserDefinedNetwork
  frr_configurations:
    description: FRRConfiguration objects, applied under one plan. An entry may also be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the FRRConfiguration, as upstream defines it. Required, unless the
          entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - FRRConfiguration
      namespace:
        description: The object's namespace. That of frr-k8s by default.
        type: str
  only:
    description: Look at these lists alone.
    type: list
    elements: str
    choices:
      - host_networks
      - vrf_lite
      - evpn
      - pod_vrfs
      - secondary_networks
      - nncps
      - cudns
      - frr_configurations
  layout:
    description: Moves the run's networks to one policy for each network and node (per_network), or
      to two for each node (per_node). Unset, networks stay as they are stored and new ones follow
      them. A first run chooses by size.
    type: str
    choices:
      - per_network
      - per_node
  state:
    description: With absent, every network given is removed.
    type: str
    default: present
    choices:
      - present
      - absent
  prune:
    description: Remove this owner's networks that a defined list does not name, and free the addresses
      of departed nodes.
    type: bool
    default: false
  remove:
    description: 'For remove, the networks to remove: names, or all for every network that the variables
      name. Needed where the variables name more than one.'
    type: raw
  move_routes:
    description: Move to FRR the tenants' static routes that release 1.0.0 put into policies. Needed
      once, after the upgrade.
    type: bool
    default: false
  forget:
    description: 'Deleted nodes whose addresses are to be freed: names, or all. It removes no network.'
    type: raw
  partial:
    description: The lists are not complete, so other networks are neither reported nor pruned.
    type: bool
    default: false
  owner:
    description: Marks every object. A run changes and prunes only its owner's objects.
    type: str
    default: default
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  frr_namespace:
    description: Where frr-k8s runs. Detected by default.
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
  probe:
    description: Also test bonds, MTUs, routes and VNIs on the nodes themselves.
    type: bool
    default: false
  node_access:
    description: How nodes are reached. By default api for probes, and ssh for bond_primary.
    type: str
    choices:
      - api
      - ssh
  node_image:
    description: The image of the pod that gives access through the API. It needs only sleep and chroot.
    type: str
    default: registry.access.redhat.com/ubi9/ubi-minimal
  ssh_args:
    description: For probes over SSH, more arguments for ssh, such as -i and a key.
    type: list
    elements: str
    default: []
  limit:
    description: 'Only these nodes: names, or a mapping of labels. The others are neither written
      for nor awaited.'
    type: raw
  skip:
    description: 'Not these nodes: names, or a mapping of labels.'
    type: raw
  namespace:
    description: Holds the Lease, the revisions and the pods that reach nodes. Created at the first
      write.
    type: str
    default: day2net
  layouts:
    description: Also return each node's links and peers, from which the report is drawn.
    type: bool
    default: false
  snapshot:
    description: 'A folder to read in place of the cluster: from the playbook snapshot, must-gather
      or oc adm inspect.'
    type: str
  next_boot:
    description: Also warn of what the next reboot or upgrade would change.
    type: bool
    default: true
  query:
    description: A JMESPath expression over the result. Its value is returned as answer.
    type: str
"""

    CLUSTER_INFO = r"""
options:
  snapshot:
    description: 'A folder to read in place of the cluster: from the playbook snapshot, must-gather
      or oc adm inspect.'
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    SNAPSHOT = r"""
options:
  output_dir:
    description: The folder that render, export and snapshot write to. Required, unless the entry
      is being removed.
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    HISTORY_INFO = r"""
options:
  owner:
    description: Marks every object. A run changes and prunes only its owner's objects.
    type: str
    default: default
  namespace:
    description: Holds the Lease, the revisions and the pods that reach nodes. Created at the first
      write.
    type: str
    default: day2net
  revision:
    description: For history, show only this revision, with its diff. From 1 to 1000000000.
    type: int
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    RESUME = r"""
options:
  run:
    description: What the paused task returned as paused.run. Required, unless the entry is being
      removed.
    type: str
  failed_task:
    description: The name of the hook's task that failed. Without it, the hook has passed.
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    MANAGER_REGISTRATION = r"""
options:
  definition:
    description: The ConfigMap. Required, unless the entry is being removed.
    type: dict
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    EXPORT = r"""
options:
  output_dir:
    description: The folder that render, export and snapshot write to.
    type: str
  owner:
    description: Marks every object. A run changes and prunes only its owner's objects.
    type: str
    default: default
  frr_namespace:
    description: Where frr-k8s runs. Detected by default.
    type: str
  snapshot:
    description: 'A folder to read in place of the cluster: from the playbook snapshot, must-gather
      or oc adm inspect.'
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    RENDER = r"""
options:
  nncps:
    description: NodeNetworkConfigurationPolicy objects, applied under one plan. An entry may also
      be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the NodeNetworkConfigurationPolicy, as upstream defines it. Required,
          unless the entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - NodeNetworkConfigurationPolicy
  cudns:
    description: ClusterUserDefinedNetwork objects, applied under one plan. An entry may also be a
      whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the ClusterUserDefinedNetwork, as upstream defines it. Required,
          unless the entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - ClusterUserDefinedNetwork
  frr_configurations:
    description: FRRConfiguration objects, applied under one plan. An entry may also be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the FRRConfiguration, as upstream defines it. Required, unless the
          entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - FRRConfiguration
      namespace:
        description: The object's namespace. That of frr-k8s by default.
        type: str
  nodes:
    description: For render, each node's labels by its name. Required, unless the entry is being removed.
    type: dict
  nmstate_version:
    description: For render, the nodes' handlerNmstateVersion, such as 2.2.55. Routes in policies
      are checked against it.
    type: str
  wave_per_batch:
    description: For render, give each batch of nodes a sync wave of its own. Without, all change
      at once.
    type: bool
    default: true
  batch:
    description: Nodes changed at once, read like Ansible's serial. A failed batch ends the run.
    type: list
    elements: raw
    default:
      - 1
      - 25%
  batch_by:
    description: A node label, such as the zone. No batch holds two of its values.
    type: str
  output_dir:
    description: The folder that render, export and snapshot write to. Required, unless the entry
      is being removed.
    type: str
  prune:
    description: Remove this owner's networks that a defined list does not name, and free the addresses
      of departed nodes.
    type: bool
    default: false
  forget:
    description: 'Deleted nodes whose addresses are to be freed: names, or all. It removes no network.'
    type: raw
  move_routes:
    description: Move to FRR the tenants' static routes that release 1.0.0 put into policies. Needed
      once, after the upgrade.
    type: bool
    default: false
  layout:
    description: Moves the run's networks to one policy for each network and node (per_network), or
      to two for each node (per_node). Unset, networks stay as they are stored and new ones follow
      them. A first run chooses by size.
    type: str
    choices:
      - per_network
      - per_node
  owner:
    description: Marks every object. A run changes and prunes only its owner's objects.
    type: str
    default: default
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  frr_namespace:
    description: Where frr-k8s runs. Detected by default.
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    PRIMARY_BOND = r"""
options:
  stage:
    description: The stage to run. start and finish are only for a run with hooks.
    type: str
    default: check
    choices:
      - check
      - start
      - drain
      - convert
      - finish
  failed_task:
    description: For start and finish, the name of the hook's task that has just failed.
    type: str
  paths:
    description: For convert, the paths that check returned.
    type: list
    elements: str
  primary_bond:
    description: The bond under br-ex. Addressing is read from the node.
    type: dict
    suboptions:
      name:
        description: The bond's name.
        type: str
        default: bond0
      mode:
        description: The mode, by name, by number (0 to 6), or lacp. Required, unless the entry is
          being removed.
        type: str
      ports:
        description: The NICs in the bond. Required, unless the entry is being removed.
        type: list
        elements: str
      options:
        description: The kernel's bond options. miimon is 100 by default.
        type: dict
      state:
        description: With absent, the node returns to its saved profiles.
        type: str
        default: present
        choices:
          - present
          - absent
  node_name:
    description: The host's Node. The inventory name by default.
    type: str
  allow_reboot:
    description: Your consent to reboot the node.
    type: bool
    default: false
  confirm_timeout:
    description: Seconds from the start of the trial boot after which an unconfirmed node rolls back
      by itself. From 30 to 86400.
    type: int
    default: 900
  patience:
    description: Seconds without progress before a wait fails. From 1 to 86400.
    type: int
    default: 900
  pause:
    description: Seconds to wait after each batch, after which its health is judged again. From 0
      to 86400.
    type: int
    default: 0
  deadline:
    description: A day and time, such as 2027-03-01 06:00 +01:00, after which no batch starts. Local
      time with no offset.
    type: str
  limit:
    description: 'Only these nodes: names, or a mapping of labels. The others are neither written
      for nor awaited.'
    type: raw
  skip:
    description: 'Not these nodes: names, or a mapping of labels.'
    type: raw
  before_batch:
    description: For the roles, a task file to run before each batch, with day2net_current_batch.
    type: str
  after_batch:
    description: For the roles, a task file to run after each batch. If it fails, the batch fails.
    type: str
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    NM_KEYFILES = r"""
options:
  files:
    description: Files in /etc/NetworkManager/system-connections. Those not listed are left alone.
    type: list
    elements: dict
    suboptions:
      name:
        description: The file's name, such as bond0.nmconnection.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      content:
        description: The file's text, written as it is.
        type: str
      settings:
        description: Sections, keys and values. A missing uuid gets a stable one.
        type: dict
      mode:
        description: Only 0600 is allowed, which is also the default.
        type: raw
  root:
    description: The root of the file system to change.
    type: str
    default: /
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    NNCP = r"""
options:
  name:
    description: The object's name.
    type: str
  state:
    description: Whether it should exist.
    type: str
    default: present
    choices:
      - present
      - absent
  spec:
    description: The spec of the NodeNetworkConfigurationPolicy, as upstream defines it.
    type: dict
  labels:
    description: Labels to set on the object.
    type: dict
  annotations:
    description: Annotations to set on the object.
    type: dict
  nncps:
    description: NodeNetworkConfigurationPolicy objects, applied under one plan. An entry may also
      be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the NodeNetworkConfigurationPolicy, as upstream defines it. Required,
          unless the entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - NodeNetworkConfigurationPolicy
  owner:
    description: Marks every object. A run changes and prunes only its owner's objects.
    type: str
    default: default
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  frr_namespace:
    description: Where frr-k8s runs. Detected by default.
    type: str
  namespace:
    description: Holds the Lease, the revisions and the pods that reach nodes. Created at the first
      write.
    type: str
    default: day2net
  patience:
    description: Seconds without progress before a wait fails. From 1 to 86400.
    type: int
    default: 900
  reason:
    description: Why the run is made, such as a ticket's number. The revision and the report show
      it.
    type: str
  retries:
    description: New attempts for each failed policy in one run. From 0 to 100.
    type: int
    default: 2
  adopt:
    description: Take over objects of the same name that others made, and retire those that the networks
      replace.
    type: bool
    default: false
  session_settle:
    description: Seconds for which a BGP session that a change may have broken is not believed on
      an older report. frr-k8s polls every 120 s. By default 15% of patience, and 135 at most. From
      0 to 3600.
    type: int
  batch_by:
    description: A node label, such as the zone. No batch holds two of its values.
    type: str
  pause:
    description: Seconds to wait after each batch, after which its health is judged again. From 0
      to 86400.
    type: int
    default: 0
  deadline:
    description: A day and time, such as 2027-03-01 06:00 +01:00, after which no batch starts. Local
      time with no offset.
    type: str
  limit:
    description: 'Only these nodes: names, or a mapping of labels. The others are neither written
      for nor awaited.'
    type: raw
  skip:
    description: 'Not these nodes: names, or a mapping of labels.'
    type: raw
  drain:
    description: Drain a node before a change that breaks its workloads' links, and uncordon it after.
    type: bool
    default: false
  on_failure:
    description: With revert, a run that fails puts back every node that it changed, last first.
    type: str
    default: stop
    choices:
      - stop
      - revert
  approved:
    description: The result of a run in check mode, or the path of its file. A run that goes beyond
      it is refused.
    type: raw
  snapshot:
    description: 'A folder to read in place of the cluster: from the playbook snapshot, must-gather
      or oc adm inspect.'
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    CUDN = r"""
options:
  name:
    description: The object's name.
    type: str
  state:
    description: Whether it should exist.
    type: str
    default: present
    choices:
      - present
      - absent
  spec:
    description: The spec of the ClusterUserDefinedNetwork, as upstream defines it.
    type: dict
  labels:
    description: Labels to set on the object.
    type: dict
  annotations:
    description: Annotations to set on the object.
    type: dict
  cudns:
    description: ClusterUserDefinedNetwork objects, applied under one plan. An entry may also be a
      whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the ClusterUserDefinedNetwork, as upstream defines it. Required,
          unless the entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - ClusterUserDefinedNetwork
  owner:
    description: Marks every object. A run changes and prunes only its owner's objects.
    type: str
    default: default
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  frr_namespace:
    description: Where frr-k8s runs. Detected by default.
    type: str
  namespace:
    description: Holds the Lease, the revisions and the pods that reach nodes. Created at the first
      write.
    type: str
    default: day2net
  patience:
    description: Seconds without progress before a wait fails. From 1 to 86400.
    type: int
    default: 900
  reason:
    description: Why the run is made, such as a ticket's number. The revision and the report show
      it.
    type: str
  retries:
    description: New attempts for each failed policy in one run. From 0 to 100.
    type: int
    default: 2
  adopt:
    description: Take over objects of the same name that others made, and retire those that the networks
      replace.
    type: bool
    default: false
  session_settle:
    description: Seconds for which a BGP session that a change may have broken is not believed on
      an older report. frr-k8s polls every 120 s. By default 15% of patience, and 135 at most. From
      0 to 3600.
    type: int
  batch_by:
    description: A node label, such as the zone. No batch holds two of its values.
    type: str
  pause:
    description: Seconds to wait after each batch, after which its health is judged again. From 0
      to 86400.
    type: int
    default: 0
  deadline:
    description: A day and time, such as 2027-03-01 06:00 +01:00, after which no batch starts. Local
      time with no offset.
    type: str
  limit:
    description: 'Only these nodes: names, or a mapping of labels. The others are neither written
      for nor awaited.'
    type: raw
  skip:
    description: 'Not these nodes: names, or a mapping of labels.'
    type: raw
  drain:
    description: Drain a node before a change that breaks its workloads' links, and uncordon it after.
    type: bool
    default: false
  on_failure:
    description: With revert, a run that fails puts back every node that it changed, last first.
    type: str
    default: stop
    choices:
      - stop
      - revert
  approved:
    description: The result of a run in check mode, or the path of its file. A run that goes beyond
      it is refused.
    type: raw
  snapshot:
    description: 'A folder to read in place of the cluster: from the playbook snapshot, must-gather
      or oc adm inspect.'
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""

    FRR_CONFIGURATION = r"""
options:
  name:
    description: The object's name.
    type: str
  state:
    description: Whether it should exist.
    type: str
    default: present
    choices:
      - present
      - absent
  spec:
    description: The spec of the FRRConfiguration, as upstream defines it.
    type: dict
  labels:
    description: Labels to set on the object.
    type: dict
  annotations:
    description: Annotations to set on the object.
    type: dict
  frr_configurations:
    description: FRRConfiguration objects, applied under one plan. An entry may also be a whole manifest.
    type: list
    elements: dict
    suboptions:
      name:
        description: The object's name.
        type: str
        required: true
      state:
        description: Whether it should exist.
        type: str
        default: present
        choices:
          - present
          - absent
      spec:
        description: The spec of the FRRConfiguration, as upstream defines it. Required, unless the
          entry is being removed.
        type: dict
      labels:
        description: Labels to set on the object.
        type: dict
      annotations:
        description: Annotations to set on the object.
        type: dict
      kind:
        description: Checked, where the entry is a whole manifest.
        type: str
        choices:
          - FRRConfiguration
      namespace:
        description: The object's namespace. That of frr-k8s by default.
        type: str
  owner:
    description: Marks every object. A run changes and prunes only its owner's objects.
    type: str
    default: default
  accept:
    description: Finding codes that you accept for this run.
    type: list
    elements: str
    default: []
  frr_namespace:
    description: Where frr-k8s runs. Detected by default.
    type: str
  namespace:
    description: Holds the Lease, the revisions and the pods that reach nodes. Created at the first
      write.
    type: str
    default: day2net
  patience:
    description: Seconds without progress before a wait fails. From 1 to 86400.
    type: int
    default: 900
  reason:
    description: Why the run is made, such as a ticket's number. The revision and the report show
      it.
    type: str
  retries:
    description: New attempts for each failed policy in one run. From 0 to 100.
    type: int
    default: 2
  adopt:
    description: Take over objects of the same name that others made, and retire those that the networks
      replace.
    type: bool
    default: false
  session_settle:
    description: Seconds for which a BGP session that a change may have broken is not believed on
      an older report. frr-k8s polls every 120 s. By default 15% of patience, and 135 at most. From
      0 to 3600.
    type: int
  batch_by:
    description: A node label, such as the zone. No batch holds two of its values.
    type: str
  pause:
    description: Seconds to wait after each batch, after which its health is judged again. From 0
      to 86400.
    type: int
    default: 0
  deadline:
    description: A day and time, such as 2027-03-01 06:00 +01:00, after which no batch starts. Local
      time with no offset.
    type: str
  limit:
    description: 'Only these nodes: names, or a mapping of labels. The others are neither written
      for nor awaited.'
    type: raw
  skip:
    description: 'Not these nodes: names, or a mapping of labels.'
    type: raw
  drain:
    description: Drain a node before a change that breaks its workloads' links, and uncordon it after.
    type: bool
    default: false
  on_failure:
    description: With revert, a run that fails puts back every node that it changed, last first.
    type: str
    default: stop
    choices:
      - stop
      - revert
  approved:
    description: The result of a run in check mode, or the path of its file. A run that goes beyond
      it is refused.
    type: raw
  snapshot:
    description: 'A folder to read in place of the cluster: from the playbook snapshot, must-gather
      or oc adm inspect.'
    type: str
  from_variables:
    description: Take the options that the task leaves out from the host's day2net_* variables.
    type: bool
    default: false
"""
