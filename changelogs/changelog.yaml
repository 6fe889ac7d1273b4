---
ancestor: null
releases:
  1.0.0:
    changes:
      bugfixes:
        - A bond of another owner can be adopted with no ``policy-conflict`` with
          itself.
        - A floating /32 or /128 address is no drift, and a rerun no longer takes
          it away.
        - A host network with resolvers and a static address on a NIC can be removed
          from a node that has static resolvers. Where the NIC's profile cannot be
          deleted safely, the error names the way out.
        - A host network's bond option ``ns_ip6_target`` is written as the list that
          nmstate needs.
        - A host network's bond option ``peer_notif_delay``, which nmstate does not
          know, is refused before any write.
        - A node that gets its rack's label late converges where racks share a peer's
          address with different ASNs.
        - A node that has no address in an accepted VTEP is named by ``vtep-address-missing``.
        - A peering that someone else's RouteAdvertisements would select, and be broken
          by, is refused (``peering-selected-by-other``).
        - A pod VRF with DHCP is refused with ``dhcp-daemon-missing`` where OpenShift
          would run no DHCP daemon.
        - A pod VRF's ``master``, ``mac`` or ``cniVersion`` that YAML read as a number
          is refused.
        - A policy whose status the handlers of other nodes keep resetting is waited
          for, and no longer made anew as if its rollout slot had leaked.
        - A primary network in an IP family that the cluster lacks is refused with
          ``ip-family-missing`` before it is made.
        - A render keeps the files, and so the addresses, of a kind whose variable
          is not defined.
        - A render lists what it cannot render in a fixed order.
        - A retry keeps a shared policy's list of nodes.
        - A revert no longer waits for a BGP session that only its own later batch
          can bring back.
        - A route that a node has with another metric is mended, and an edit of a
          route's weight leaves no second route.
        - A run is refused if ``K8S_AUTH_HOST`` and the connection options name different
          clusters.
        - A run that stops early fails, whatever is accepted. With ``missing-permission``
          accepted, ``apply`` and ``prepare`` were green for a user who could write
          nothing.
        - A run that waits for the Lease says so at once.
        - A server whose certificate is not trusted fails the run at once.
        - A state that nmstate cannot parse is not tried again.
        - A tenant is ready only when each of its nodes has OVN-Kubernetes' copies
          of the peering and runs their prefixes, in ``apply`` and in ``verify``.
          An Accepted advertisement was taken for proof (``routes-not-advertised``).
        - A tenant without ``mtu`` has the cluster's MTU, and no longer counts as
          1400. One that does not fit its uplink, with 50 more for EVPN, is refused
          with ``tenant-mtu-too-large``, which ``verify`` reports too.
        - A tenant's static routes reach the tenant's table on nmstate 2.2.39 and
          later, where they landed in the node's main table. ``apply`` moves those
          that are there, or under an earlier boot's number. On nmstate 2.2.39 to
          2.2.54, adding such a route needs ``route-table-may-go-stale`` accepted.
        - A value of the wrong shape under ``extra_state``, ``cni`` or a ``spec``
          is refused by its path, where it raised a Python error.
        - A variables file given to ``-e`` without the ``@`` fails the run.
        - Adoption retires a policy whose rules, mappings or resolvers the variables
          have in another spelling, or that has an empty section.
        - After an adoption, ``export`` gives a host network the selector that it
          was adopted with, and not a wider one.
        - An IPv4 blackhole, unreachable or prohibit route, which no node reports,
          no longer fails the run. Removing one leaves the other routes to that prefix.
        - An IPv6-only tenant gets a router ID on each node. Without one, no session
          came up.
        - An InfiniBand port may stand under ``ethernets`` and in a bond.
        - An adoption that would drop or change a setting, such as a peer's graceful
          restart or route filter, is refused with ``adoption-loses-settings``, which
          names it.
        - An edit that is made along with a switch of ``shared``, or after a failed
          change of a bond's mode, leaves nothing behind.
        - An error about input that arrived as text, in place of keys and values,
          no longer quotes a password inside it.
        - An unknown variable is no longer answered with ``day2net_prune``, ``day2net_adopt``,
          ``day2net_accept`` or ``day2net_allow_reboot`` as the name that was meant.
        - An uplink moves onto a new bond, or off one, together with the bond and
          node by node. A rerun no longer carries a change that took a session down
          to the next node.
        - Deleting a secondary network that is in use is refused before the first
          write, and no longer leaves it terminating. Stopped VMs count as users of
          any network.
        - In a pod, ``KUBECONFIG`` is preferred to the pod's own cluster.
        - Labels in ``day2net_skip`` that no node has are reported with the warning
          ``skip-matches-nothing``.
        - Node access through the API reports a ServiceAccount that may not create
          pods as ``missing-permission``, at once.
        - Nodes may share an address on a link that leads to no NIC.
        - On a release without EVPN, ``prepare`` refuses before it restarts the network.
        - Only the secrets of an inline ``kubeconfig`` are masked. Its other words
          garbled findings, and could hide a failure.
        - Removing a route from a Linux bridge with workloads is refused also where
          NetworkManager is older than 1.52.
        - Removing a route or a route rule no longer takes similar ones of others
          along.
        - Replacing all of a network's namespaces no longer drops its VRF and routes
          in between.
        - The BGP probe reports ``peer-sends-no-routes`` for a peer that only hands
          the tenant's own subnets back.
        - The Lease is renewed during retried requests, probes and long reads.
        - The error for a variable that cannot be evaluated no longer quotes the values
          around the template.
        - The example execution environment excludes ``openshift-clients``, which
          older kubernetes.core asks for and UBI lacks.
        - The export carries each key of ``ipv4`` and ``ipv6`` that has no variable
          under ``extra_state``.
        - The mask ``********`` under a secret's key is refused with ``value-is-a-mask``.
          Adopting an export wrote it to the node as the password, and deleted the
          policy that had the real one.
        - The module ``nncp`` takes ``vrf-name``, and asks for the way to name a VRF's
          table that each node's nmstate needs.
        - The modules no longer succeed when a node went NotReady, or an object was
          deleted, after its stage of the run.
        - The result's ``previous_state`` keeps the ports of OVS bridges, VRFs, route
          rules and every other key that the change names, and no longer turns resolvers
          from DHCP into static ones.
        - The role ``bond_primary`` refuses with ``kernel-arguments-win`` where the
          initramfs starts the network, as for Tang, iSCSI or NVMe over TCP. A lone
          ``ip=`` passes.
        - The summary of an adoption no longer says that it adds and removes the links
          and peers that it takes over.
        - Turning ``bfd`` on or off works up to OpenShift 4.22, once ``routes-withdrawn``
          is accepted.
        - Under ``extra_state``, every entry for a link of the variables is merged,
          and not only the first.
        - When a host network is edited as ``shared`` is switched, and that run fails,
          a later removal still gives back what the nodes had.
        - Where OVN-Kubernetes drops ``fabric_ranges``, a run and ``verify`` fail
          with ``network-setting-ignored``.
        - White space around ``api_key``, or around a value in an inline ``kubeconfig``,
          is dropped.
        - With ``day2net_probe``, missing rights to reach nodes are refused before
          the first write.
        - With a VLAN under ``br-ex``, the bond no longer asks for a lease that its
          NIC never got, which would take it down. The proof needs the VLAN on the
          bond and no duplicate IPv6 address, and a policy for the VLAN's new name
          is refused.
        - '``previous_state`` gives a NIC that had no profile ``state: absent``, where
          ``state: down`` left a profile behind.'
        - '``verify`` prints its warnings.'
        - bond_primary - a MachineConfigPool that is Updating only because of a cordon
          no longer stops a run.
        - bond_primary - a cordon or a pause that an earlier run left is lifted only
          once the Node is Ready.
        - bond_primary - a single control plane is not drained, and a run waits while
          its API server is away.
        - bond_primary - an arbiter counts as a member of etcd.
        - bond_primary - the control plane is judged again between a node's drain
          and its reboot.
        - bond_primary - the control plane's guard pods no longer give ``pod-would-be-lost``,
          and a DaemonSet's pod is never evicted.
        - nncp - IPsec, MACsec, HSR, IP tunnels, InfiniBand partitions, SR-IOV functions,
          a veth's peer and unknown types are no longer refused as missing, nor is
          a NIC that is picked by MAC or PCI address.
        - nncp - a capture may be called ``base-iface``, and the bond option ``balance-slb``
          may be spelt ``balance_slb``.
        - nncp - a policy whose entries are edited to ``absent`` is no longer refused.
      major_changes:
        - Add ``day2net_evpn`` and the role ``cudn_evpn``, for networks that join
          an EVPN fabric.
        - Add ``day2net_host_networks``, for bonds, VLANs, MTUs and routes on running
          nodes.
        - Add ``day2net_pod_vrfs``, for VRFs inside pods.
        - Add ``day2net_probe``, which tests bonds, MTUs, BGP routes and EVPN on the
          nodes themselves.
        - Add ``day2net_report_file``, a JSON Schema for the variables, and examples
          for AAP, fleets and a CronJob.
        - Add the ``apply`` and ``remove`` playbooks and roles, which converge ``day2net_vrf_lite``
          a few nodes at a time.
        - Add the ``bond_primary`` playbook and role, which move the NIC under ``br-ex``
          into a bond, with a rollback on the node.
        - Add the ``network`` and ``network_info`` modules.
        - Add the ``nm_keyfiles`` module, the ``keyfiles`` role, and the ``from_keyfile``
          and ``to_keyfile`` filters.
        - Add the ``node`` connection plugin, which reaches nodes through the API,
          with no SSH.
        - Add the ``prepare`` playbook, role and module, which switch on the cluster
          features that the variables need.
        - Add the ``verify``, ``export`` and ``render`` playbooks and roles, and the
          ``manifests`` filter.
        - Add the modules and roles ``nncp``, ``cudn`` and ``frr_configuration``,
          for manifests that exist already.
        - With ``day2net_adopt``, retire the hand-made policies, peering and advertisements
          that the variables replace.
      minor_changes:
        - A Linux bridge's STP and the VLANs of its ports count as drift, and ``previous_state``
          has its ports.
        - A VRF-Lite tenant takes ``communities``, a ``router_id``, and prefix ranges
          with ``ge`` and ``le`` in ``receive``.
        - A change that would leave pods or VMs without their link is refused with
          ``cuts-workloads``, which can be accepted. ``change-has-riders`` names the
          workloads too.
        - A customised ``br-ex`` may be restated, and changed once ``primary-path-owned-by-nmstate``
          is accepted.
        - A gateway from DHCP or autoconf gets the warning ``second-default-route``.
        - A host network and its links take ``description``, and a dynamic address
          takes ``auto_routes``.
        - A host network takes ``bridge_mappings``, ``route_rules`` and ``dns``, and
          a route takes ``table`` and ``type``. ``export`` writes them in the place
          of ``extra_state``.
        - A localnet network that no node maps is refused with ``localnet-not-mapped``,
          which ``verify`` reports too.
        - A nested key that is dropped from ``extra_state`` is reset, or named by
          the warning ``setting-stays``.
        - A peer takes ``graceful_restart``, ``asn`` as ``external`` or ``internal``,
          and, on a tenant, ``unnumbered``.
        - A peer takes a ``password``, whose Secret a run makes, changes and removes.
          That needs the new ClusterRole ``day2net-bgp-passwords``.
        - A policy is refused if its routes, rules or addresses would divert the node's
          own traffic (``diverts-node-traffic``), or if it removes every resolver,
          changes what OVN-Kubernetes runs on, routes by a generated ``br-ex`` or
          gives several nodes one address under ``extra_state``. Each of these codes
          can be accepted.
        - A policy records what its nodes had before it. A removal leaves a bond or
          VLAN that was already there, and puts back MTUs, addresses, routes, bridge
          mappings and resolvers. A policy with no record is removed as before.
        - A prefix of an ``frr_configuration`` that reaches no neighbor gives the
          warning ``prefix-not-advertised``.
        - A progress line names the API server before the first write.
        - A run on a large cluster takes less CPU time and memory.
        - A run that writes leaves a revision, for the playbooks ``history``, ``rollback``
          and ``heal``. Bind the new role ``day2net-history`` in ``day2net_namespace``;
          until then such a run warns with ``history-not-kept``.
        - A setting that the SR-IOV operator would undo is refused with ``fights-sriov-operator``,
          and one that an externally managed policy cannot live with, with ``sriov-policy-needs-more``.
          ``cuts-workloads`` covers pods that hold virtual functions. All can be accepted.
        - A wait watches what it awaits, and reads only what has changed. Apply ``rbac/day2net.yml``
          again for the verb ``watch``; without it, a run polls as before.
        - An EVPN network that gains a second namespace is refused with ``evpn-network-spans-namespaces``,
          which can be accepted.
        - An uplink can be ``shared``. A tenant's needs the role in ``rbac/day2net-shared-uplinks.yml``,
          to label nodes.
        - At most 200 policies are in flight at once, however large the batch.
        - Every key that a policy states and a node reports is checked for drift,
          and so are the order of resolvers, search domains and a bridge's unlisted
          ports. What a node cannot show is named in the warning ``setting-not-verified``.
        - Host networks take ``bridges``, Linux and OVS, with STP off and OVN's patch
          ports allowed. ``export`` writes them.
        - Host networks take ``infinibands`` and ``vrfs``, and ``ethernets`` take
          ``vfs``, ``lldp`` and ``mac``. ``export`` writes them all.
        - In a ``spec``, topologies, roles and bond modes may have any letter case,
          and one value may stand for the common lists.
        - Input beyond the limits in docs/input-and-results.md is refused at once.
        - No batch starts while a node that the run has changed is NotReady.
        - On OpenShift, a new interface with a name that NetworkManager is told to
          leave alone, such as ``br0``, is refused with ``name-left-unmanaged``, which
          can be accepted.
        - Policies that disagree about routes, rules, resolvers or any other section
          get ``policy-conflict``.
        - Preflight refuses InfiniBand in a bridge or in a bond that is not active-backup,
          and a localnet on a Linux bridge. It warns of a bond mode that does not
          suit a bridge, a mapped bridge without ``allow-extra-patch-ports``, and
          a VLAN on a filtering bridge.
        - Putting an attachment's master in a bond or bridge is refused with ``attachment-master-taken``.
        - Removing a network that is not there warns if one has a like name.
        - Runs take less CPU. A run that neither writes nor waits reads the cluster
          once, which the module's result ``fresh`` says.
        - The cost of an edit grows in step with the number of links and routes, and
          no longer with its square.
        - The example schedule and CronJob run ``heal``, with ``rbac/day2net-heal.yml``,
          which can delete nothing. If you applied the earlier CronJob, delete its
          ClusterRoleBinding ``day2net-heal``.
        - The manual has a walk-through, runbooks and a glossary.
        - The plan says of each edited link whether it stays up or is reactivated,
          in its printed lines and under ``links``. ``change-has-riders`` is no longer
          given for an edit that nothing feels.
        - The playbook ``export`` reads all of these back.
        - The playbook ``export`` writes localnet networks and plain bridge attachments
          as ``day2net_secondary_networks``.
        - The playbook ``render`` takes ``day2net_nmstate_version``, on which a tenant's
          static routes depend.
        - The playbook, role and module ``snapshot`` write what a run reads into a
          folder, with no secrets.
        - The playbooks ``apply``, ``remove`` and ``render``, the module ``network``
          and the filter take ``day2net_nncps``, ``day2net_cudns`` and ``day2net_frr_configurations``
          in one plan with the other variables. So ``remove`` now also removes the
          objects that these lists name. A prune does not.
        - The report draws bridges, localnets, InfiniBand partitions, virtual functions
          and a node's own VRFs.
        - The result has ``summary``, the plan as at most 40 lines for a ticket. It
          heads the report, with the time, the cluster and the revision.
        - The result's ``handler_load`` estimates what the nmstate handlers ask of
          the API server, and a run that adds policies warns with ``handler-load-high``
          from 50,000 policies times handlers.
        - The role ``bond_primary`` warns with ``no-console-password`` before it reboots
          a node at whose console nobody could log in.
        - The role in ``rbac/day2net.yml`` lists VirtualMachines. With the earlier
          role, a run warns that it did not look for stopped VMs, and goes on.
        - The roles in ``rbac/day2net.yml`` and ``rbac/day2net-verify.yml`` list the
          SR-IOV operator's policies and node states. With an earlier role, a run
          warns with ``sriov-not-checked`` and goes on.
        - The variable ``day2net_approved`` binds a run to the result of one in check
          mode. The AAP workflow uses it.
        - The variable ``day2net_batch_by`` keeps each batch to one value of a node
          label, such as the zone.
        - The variable ``day2net_drain`` drains a node before its workloads' links
          break. It needs ``rbac/day2net-drain.yml``.
        - The variable ``day2net_pause`` waits after each batch and judges it again,
          and ``day2net_deadline`` starts no batch after a given time. ``bond_primary``
          takes both.
        - The variable ``day2net_secondary_networks`` gives VMs and pods a VLAN of
          the site, as a localnet network or on a Linux bridge. A run checks the mapping
          or bridge, its NIC, the trunk and the MTU before it writes, and ``verify``
          checks them again.
        - The variables ``day2net_limit`` and ``day2net_skip`` leave nodes out, and
          ``day2net_before_batch`` and ``day2net_after_batch`` run task files around
          each batch. ``bond_primary`` takes all four.
        - With ``day2net_on_failure`` set to ``revert``, a run that fails puts back
          every node that it changed.
        - With ``day2net_snapshot``, ``verify``, ``export`` and check mode read such
          a folder or a must-gather, and no cluster.
        - With ``day2net_wave_per_batch``, ``render`` gives each batch of nodes a
          sync wave of its own.
        - '``day2net_layout: per_node`` gives each node one policy for its host networks
          and one for its uplinks.'
        - '``examples/repository`` is a repository for two clusters, with Vault, addresses
          from a CSV, and a pull-request check that needs no credentials.'
        - '``handler-load-high`` says what the cheaper layouts would cost.'
        - '``verify`` warns of what the next reboot or upgrade would change.'
        - bond_primary - a dry run before the cordon names what the drain would harm
          or wait for, as ``vm-would-shut-down``, ``vm-cannot-migrate`` and ``pod-cannot-be-evicted``.
        - bond_primary - pause the NodeHealthChecks and MachineHealthChecks that cover
          a node while it reboots, or refuse with ``health-check-not-paused``. Apply
          ``rbac/day2net-bond-primary.yml`` again for the rights; with the earlier
          file a run warns, and refuses only where the Node Health Check Operator
          is installed.
        - bond_primary - refuse a ``macvlan``, ``ipvlan`` or ``host-device`` attachment
          on a NIC that would become a port, with ``attachment-master-taken``.
        - bond_primary - the drain evicts each pod on its own, so VMs migrate side
          by side and a spent budget holds up no other pod. It waits for as long as
          a migration runs.
        - bond_primary - wait for etcd and the guard pods' budgets before and after
          each control-plane node, and refuse a two-node cluster with ``two-node-cluster``.
      release_summary: 'The first numbered release. The lists are for those who installed
        0.1.0 from git: what they wrote and stored keeps working, and they should
        apply the files in ``rbac/`` again.'
      security_fixes:
        - A ``host`` given with no credential no longer gets a pod's token, or the
          credential of another server's kubeconfig.
        - A module refuses to start on an ansible-core where it cannot keep its input
          out of the log.
        - No error shows a token, a password or a key, nor a password that was typed
          in the place of a Secret's name.
    fragments:
      - bgp-policy.yml
      - bond-control-plane.yml
      - bond-options-for-nmstate.yml
      - bridges.yml
      - copies.yml
      - credentials.yml
      - daily.yml
      - drain.yml
      - early-stops.yml
      - evpn-and-pod-vrfs.yml
      - first-use.yml
      - give-back.yml
      - handler-load.yml
      - host-networks.yml
      - host-sections.yml
      - layouts.yml
      - link-effects.yml
      - linux-bridge.yml
      - manual.yml
      - masks.yml
      - node-boot.yml
      - own-path.yml
      - peer-echo.yml
      - platform-limits.yml
      - primary-bond.yml
      - probes.yml
      - reruns.yml
      - resolver-copies.yml
      - rollout.yml
      - route-kinds.yml
      - run-cost.yml
      - secondary-networks.yml
      - secrets-in-text.yml
      - shapes.yml
      - snapshots.yml
      - speed-and-faults.yml
      - suggestions.yml
      - tenant-route-tables.yml
      - valid-policies.yml
      - vrf-lite.yml
      - watches.yml
      - waves.yml
      - window.yml
      - workloads.yml
    modules:
      - description: Write what a run reads of a cluster into a folder
        name: snapshot
        namespace: ''
    release_date: '2026-12-31'
