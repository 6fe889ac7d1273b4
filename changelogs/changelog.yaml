---
ancestor: null
releases:
  1.0.0:
    changes:
      breaking_changes:
        - Apply the files in ``rbac/`` again. The roles now also watch objects, list VirtualMachines and the SR-IOV
          operator's objects, and pause health checks.
        - Bind the new role ``day2net-history`` in ``day2net_namespace``, so that runs can store their revisions.
        - The example CronJob now runs ``heal``, with ``rbac/day2net-heal.yml``. If you applied the earlier CronJob,
          delete its ClusterRoleBinding ``day2net-heal`` before you apply the new one.
        - The playbook ``remove`` now also removes the objects in ``day2net_nncps``, ``day2net_cudns`` and
          ``day2net_frr_configurations``. Take out of those lists any object that must stay.
        - Run ``apply`` once if a tenant has static routes. With nmstate 2.2.39 and later, 0.1.0 put them into the
          node's main table, and the run moves them.
      major_changes:
        - The playbooks ``apply`` and ``remove`` check your variables against every node, change a few nodes at a
          time, and succeed only when every node has the result.
        - '``day2net_host_networks`` sets up bonds, VLANs, bridges, SR-IOV functions, InfiniBand, VRFs, routes and
          resolvers on running nodes.'
        - '``day2net_vrf_lite`` gives a tenant its own VRF and BGP sessions, with route filters, communities, passwords,
          BFD and unnumbered peers.'
        - '``day2net_evpn`` and the role ``cudn_evpn`` join networks to an EVPN fabric.'
        - '``day2net_secondary_networks`` gives VMs and pods a VLAN, and ``day2net_pod_vrfs`` creates VRFs inside pods.'
        - The modules and roles ``nncp``, ``cudn`` and ``frr_configuration`` apply manifests that you already have.
        - The playbook ``bond_primary`` moves the NIC under ``br-ex`` into a bond, and a node that is cut off rolls
          itself back. The role ``keyfiles`` changes other NetworkManager keyfiles.
        - The playbook ``prepare`` turns on the cluster features that your variables need.
        - A run refuses a change that would cut off a node or its workloads. With ``day2net_drain``, it drains each
          node first.
        - A rollout can have a limit, batches by zone, a pause, a deadline, your own tasks, an approved plan and a revert
          on failure.
        - '``day2net_probe`` tests bonds, MTUs, BGP routes and EVPN on the nodes, over SSH or through the API.'
        - Each change leaves a revision on the cluster, for the playbooks ``history``, ``rollback`` and ``heal``.
        - The playbook ``verify`` finds drift. The playbook ``export`` and ``day2net_adopt`` take over a hand-made
          cluster. Plans, ``verify`` and ``export`` also work from a snapshot or a must-gather.
        - The playbook ``render`` writes manifests for GitOps, and ``day2net_report_file`` writes a report for a change
          ticket. There are examples for AAP and for several clusters.
        - '``day2net_layout: per_node`` and ``shared`` reduce the number of policies on large clusters.'
      release_summary: The first numbered release. If you installed 0.1.0 from git, your variables and what is stored on
        your clusters keep working. Follow the upgrade steps under Breaking Changes.
      security_fixes:
        - A ``host`` given with no credential no longer gets a pod's token, or the
          credential of another server's kubeconfig.
        - A module refuses to start on an ansible-core where it cannot keep its input
          out of the log.
        - No error shows a token, a password or a key, nor a password that was typed
          in the place of a Secret's name.
    modules:
      - description: Write what a run reads of a cluster into a folder
        name: snapshot
        namespace: ''
    release_date: '2026-12-31'
  2.0.0:
    changes:
      release_summary: >-
        This release keeps nodes configured with nobody present, writes the switches' half of each network, and adds routed
        networks, load balancer pools and egress IPs. What 1.0.0 stored on your clusters and nodes is read as it is, and an
        ``apply`` of unchanged variables touches no node. Some variables, permissions and results have changed, so follow the
        steps under Breaking Changes in their order. **If a tenant has static routes, do not skip step 7.**
      breaking_changes:
        - |-
          **Step 1. Finish with 1.0.0.**

          - Finish or roll back any change that is under way. ``day2net_approved`` refuses a plan of 1.0.0, so a change that still
            waits for its window must be planned and approved again.
          - Stop every scheduled ``heal`` until step 9. This release writes revisions that 1.0.0 reports as ``damaged``, so upgrade
            everyone who runs the collection against a cluster at the same time.
          - The example CronJob is gone. If you applied it, delete it with the command below. Do not run ``kubectl delete -f`` on
            its file, because that also deletes the namespace ``day2net`` with the revisions.

          ``kubectl -n day2net delete cronjob/day2net-heal serviceaccount/day2net-heal rolebinding/day2net-heal-secrets clusterrolebinding/day2net-heal-nodes``
        - |-
          **Step 2. Install 2.0.0.** ``docs/install.md`` explains ``SOURCE`` and ``COLLECTION``.

          - Run ``ansible-galaxy collection install --force "$SOURCE"``.
          - Run ``python3 -m pip install -r $COLLECTION/requirements.txt``. The new library ``prometheus-client`` is needed for metrics.
          - Build your execution environment again.
        - |-
          **Step 3. Renew the RBAC permissions.**

          - Run ``kubectl apply -f $COLLECTION/rbac/FILE`` for each file that you had applied. The roles now list EgressIPs and the
            address pools of MetalLB and whereabouts. ``day2net`` also writes UserDefinedNetworks, ``day2net-verify`` lists pods, and
            ``day2net-bond-primary`` lists NodeNetworkStates. ``day2net-heal`` restores any object of a network, and may delete policies.
          - Bind ``day2net-history`` in ``day2net_namespace`` for everyone who changes networks. A run that cannot store its revision
            is now refused with ``history-not-kept``.
          - Bind ``day2net-heal-secrets`` in ``day2net_namespace`` for every user of ``heal``, which now needs the revisions even when it
            is given variables. Bind it too for ``verify`` with no variables, which now compares the cluster with the revisions.
          - If a peer has a ``password_secret``, bind ``day2net-bgp-secrets`` in the frr-k8s namespace. A write of such a peer is now
            refused with ``secret-not-checked`` if the Secret cannot be read.
        - |-
          **Step 4. Check how you reach the cluster.** Kubeconfigs, proxies and certificates now follow the rules of ``kubectl``.

          - Where ``KUBECONFIG`` lists several files, the first ``current-context`` is used. It was the last. To keep the earlier
            choice, give ``context`` in ``day2net_connection``.
          - In a pod, ``~/.kube/config`` is now preferred to the mounted token. To go on changing the pod's own cluster, delete that
            file or unset its ``current-context``.
          - A kubeconfig user's ``as``, ``as-uid``, ``as-groups`` and ``as-user-extra`` were ignored, and now count. Bind the roles to the
            impersonated user, or choose a context that impersonates nobody.
          - ``HTTPS_PROXY`` and a kubeconfig's ``proxy-url`` now apply to every request. If the API server must be reached directly,
            add it to ``NO_PROXY`` and remove ``proxy-url``.
          - ``NO_PROXY`` no longer limits ``proxy-url`` or the option ``proxy``. To bypass those, set ``no_proxy`` in ``day2net_connection``.
          - With no CA given, the system's CA store is trusted, and no longer the bundle of ``certifi``. If you added your CA to that
            bundle, name it in ``ca_cert`` or ``SSL_CERT_FILE``.

          A run now stops if the kubeconfig's ``exec`` credential plugin fails. Fix the error that the run reports, and run it again.
        - |-
          **Step 5. Correct your variables.** Run ``ansible-playbook day2net.cluster.apply -e @network.yml --check``, which must plan no write.

          - A blank or null is refused where the default would send traffic elsewhere, reach more nodes or turn a safeguard off, as
            for ``vlan``, ``node_selector`` and ``day2net_limit``. Delete such keys, or give them ``omit``.
            ``docs/input-and-results.md`` lists them under "Blank values".
          - A playbook fails if ``day2net_clusters`` or ``day2net_node_hosts`` is blank or matches no host, or if ``--limit`` leaves
            none. It used to do nothing and succeed. Choose a cluster with ``-e day2net_clusters=NAME``.
          - Labels in ``day2net_skip`` that no node has refuse a write. For a standing label, add ``skip-matches-nothing`` to ``day2net_accept``.
          - ``day2net_layout`` has no default. Unset, networks stay as they are stored, and a rollback to a revision of 1.0.0 keeps
            any bundles. To leave ``per_node``, set ``day2net_layout: per_network``. An owner's first run takes ``per_node`` where
            policies times nmstate handlers would come to 50,000.
          - The sample repository now needs ``community.general`` for its CSV file. If you copy it again, install its ``requirements.yml``.
        - |-
          **Step 6. Verify.** Run ``ansible-playbook day2net.cluster.verify -e @network.yml``. It now fails for the faults below, which
          your cluster may have had all along. Follow each finding's fix, or add its code to ``day2net_accept`` where ``docs/findings.md``
          calls it acceptable.

          - A switch port that lacks a VLAN or the frame size: ``switch-lacks-vlan``, ``switch-frame-too-small``. A tagged frame needs
            22 bytes over the MTU, and no longer 18.
          - Addresses that overlap, and a masquerade subnet that is too small for a primary network.
          - A DHCP or autoconf lease in the node's own subnet on another interface: ``subnet-overlap``, which also fails ``apply``.
          - A network whose parent interface is missing or cannot carry its VLAN or MTU, and an overlay above the cluster's MTU.
          - A node whose nmstate handler pod is not ready: ``no-handler-on-node``.
          - A pod VRF whose attachment the network operator has not generated: ``definition-not-generated``, which also fails ``apply``.
          - With no variables: a missing object of a stored revision, and a broken attachment or UserDefinedNetwork of others.
        - |-
          **Step 7. Update the tenants.** Run the command below once, in a maintenance window. Until then, runs warn with
          ``static-routes-not-moved`` and ``connected-check-on``. Run it without tenants too if 1.0.0 warned with ``history-not-kept``, so that your
          variables are stored. If Argo CD or Flux applies your manifests, step 8 takes the command's place.

          - Static routes move from the policies to FRR, as ``spec.raw.rawConfig``. Each node applies its uplink policy again, batch by
            batch. **Until they have moved, a reboot can put them into another tenant's table.** Afterwards, an edit of ``routes`` alone
            reaches all nodes at once, and ``metric`` only orders the routes to one destination.
          - A new or edited peering with a single-hop IPv4 eBGP peer turns FRR's connected check off, also through ``rawConfig``. To
            get that fix now, first set ``connected_check: false`` on each tenant and in ``day2net_evpn``. That edit reaches all nodes
            at once, and restarts no session. If your
            support terms rule out raw configuration, set ``connected_check: true`` and use no static routes.

          ``ansible-playbook day2net.cluster.apply -e @network.yml -e day2net_move_routes=true``
        - |-
          **Step 8. Render and take snapshots again,** if you use either.

          - Run ``render`` into the earlier folder with all of your variables, and once with ``day2net_move_routes: true``.
            If you render without the earlier files, set ``day2net_layout: per_network`` to keep your policies' names.
          - ``render`` and the filter ``manifests`` now give each batch of nodes its own sync wave. Renumber any waves of your own that
            lie between ours, or set ``day2net_wave_per_batch: false`` to keep the earlier numbers.
          - ``render`` refuses to write a password or key that the folder does not hold yet. To write it, accept ``secret-in-manifests``.
          - In a policy of your own, ``render`` refuses a new route that names a tenant's VRF or its table, and one on a VRF's port with
            no table unless ``day2net_nmstate_version`` is 2.2.38 or older. Give such routes to an uplink in ``day2net_vrf_lite``.
          - Take each snapshot again. An earlier one lacks the address pools, and may hold a password from a CNI configuration.
          - A must-gather that lacks a needed kind fails ``verify`` with ``not-in-snapshot``. Add the kind with ``oc adm inspect``.
        - |-
          **Step 9. Update your automation, and start healing again.**

          - ``remove`` refuses variables that name several networks. Give it ``day2net_remove`` with the names, or with ``all``.
          - ``rollback`` undoes the last change, and touches no other network. To return every network to one revision, give ``day2net_revision``.
          - Only a change of the variables adds a revision. Take revision numbers from ``history`` or the result, and do not count runs.
          - An approval also binds the batches, drains, probes, hooks, pause and ``day2net_on_failure``. Give the planning run those of the real run.
          - A job's artifact is ``day2net_results.HOST`` for one cluster too, as in ``day2net_results.localhost``. The fact ``day2net_result`` keeps its name.
          - In a ``rescue``, read ``day2net_result.msg``. ``ansible_failed_result.msg`` no longer has the cause.
          - Match findings by code, because most texts have changed. ``route-table-unknown`` is gone. Findings that differ only in their
            network are now one, whose key ``networks`` lists them all.
          - In ``plan``, ``action`` has the new value ``recreate``, and is ``update`` for a bundle that loses a network.
          - In ``layouts``, an interface has no ``secondary_networks``. Read the node's list ``networks``.
          - The report's CSV file has further columns, and rows for the networks of VMs and pods. Read its columns by name.
          - The module ``publish`` no longer takes ``runs``, or returns ``stats`` and ``is_fleet``. Replace ``runs: ["{{ change }}"]``
            with ``registered: [change]``, and a following ``set_stats`` task with ``set_stats: true``.
          - From ``examples/aap``, copy ``controller.yml`` and ``playbooks/`` again. The earlier survey's blank ``day2net_limit`` is refused.
          - Most pages of the manual have new names, which ``README.md`` lists. Correct the links in your runbooks.
          - Install ``watch`` as ``docs/watch.md`` describes, or schedule ``heal`` again with the new image. ``heal`` now fails with
            ``node-not-healed`` if it leaves a node without a network, until that node is fixed or in ``day2net_skip``.
          - ``heal`` suspends a deleted node's uplink policies. If you replace a node without ``watch``, run ``heal`` once it has joined.
        - |-
          **Then, when you next change a network,** a run may refuse a write that 1.0.0 made. Each finding gives its fix, and
          ``docs/findings.md`` says which codes you can accept. The new refusals are for these writes:

          - One that a check could not judge: ``workloads-not-checked``, ``addresses-not-checked`` and the other codes that end
            in ``-not-checked``. Most were warnings. Grant the permission, or make the check yourself and accept the code.
          - One that cuts running pods or VMs off, with ``cuts-workloads``: the end of a node's last BGP session, a bond mode that loses bridged
            traffic, VLAN filtering on a bridge with a VLAN interface in use, or a setting that may reactivate a Linux bridge.
          - One that breaks a network of others, even with no pod on it: ``attachment-loses-link``, ``secondary-mtu-too-large``,
            ``secondary-vlan-not-carried``, ``advertisement-without-peer``, ``network-selected-by-other``.
          - One that takes a network off more nodes than a batch, or has no safe order: ``outage-exceeds-batch``, ``parent-not-there``.
          - One that takes something from a node that the variables do not name: ``floating-address-at-risk``, ``internal-port-deleted``,
            ``rule-origin-unknown``, ``interface-origin-unknown``.
          - One that makes a faulty interface: ``bridge-mtu-above-port``, ``bridge-may-loop``, ``mac-on-several-nodes``,
            ``gateway-not-on-link``, and the faults of step 6. ``bond_primary`` also checks a new port against LLDP.
          - A faulty new network: ``tenant-mtu-too-large``, ``name-refused-by-openshift``, ``masquerade-subnet-too-small``,
            ``localnet-excludes-nothing``, ``localnet-hands-out-used-address``, or one that cannot share its NIC. A new or edited
            manifest or pod VRF gets the checks of ``day2net_secondary_networks``.
          - A route that may not hold: ``static-route-may-not-hold``, and ``route-table-may-go-stale`` for one by ``vrf-name`` in your own policy.
          - Many policies, where policies times handlers come to 600,000: ``handlers-overloaded``. Set ``day2net_layout: per_node``.
          - A change of a profile under ``br-ex`` by ``nm_keyfiles`` or the role ``keyfiles``: ``no-rollback-guard``. Use ``bond_primary``.
          - One that the run could not finish or test: ``run-would-end-itself``, ``node-access-unavailable``, ``resolvers-not-proven``.
        - |-
          **Three changes give no refusal.**

          - Deleting a policy by hand no longer hands its interfaces over to the node. A later removal, edit or rollback takes them off.
            To keep an interface, declare it in a policy of your own before you remove the network.
          - Adopting a bridge attachment with the same settings no longer rewrites it. With CNI plugins older than 1.8, set
            ``preserveDefaultVlan`` to false in the attachment first.
          - A rollout reaches the nodes with the fewest affected workloads first. To choose the first node, use ``day2net_limit``.
        - |-
          **Users of the main branch** between the releases: these changes concern features that 1.0.0 did not have.

          - Where ``day2net_routed`` or ``day2net_route_advertisements`` advertises a network in the default VRF, ``verify``,
            ``apply`` and ``heal`` fail with ``advertisement-without-peer`` for a node with no peer, even with nothing to write.
            ``apply`` and ``heal`` used to warn. For the default network, the three also fail for a node that lacks a
            peer in an IP family that other nodes have. Give each node its peers, skip the node, or accept the code.
          - Newly advertising the default network of a dual-stack cluster to peers of one IP family is refused with
            ``ip-family-not-advertised``, even if you accept ``default-network-advertised``. Add a peer, or accept both codes.
          - An entry of ``day2net_route_advertisements`` in the default VRF is deferred under ``day2net_skip``, and is refused while a
            node is not Ready or has no peer.
          - ``fabric`` fails with ``switch-file-incomplete`` where it cannot write a switch's lines. Complete ``day2net_switches``, or
            accept the code.
      security_fixes:
        - >-
          A reboot can no longer put a tenant's static route into another tenant's table, and ``render`` no longer puts one into the
          node's main table. Routes that 1.0.0 wrote get this fix in step 7.
        - >-
          Snapshots, diffs and exports no longer show a secret inside a CNI configuration, such as whereabouts' ``etcd_password``. Change any
          such password that was committed with an earlier snapshot.
        - A stored policy's or peering's password is masked where an operator's error quotes it, also in a run with no variables.
        - A client key from ``client-key-data`` or an ``exec`` plugin is no longer copied to a temporary file, which a task could leave behind.
      major_changes:
        - >-
          The playbook ``watch`` runs until it is stopped, and heals each node that joins, returns, gets other labels or fails a
          policy. ``deploy/watch`` installs it in the cluster, with metrics and four alerts.
        - >-
          A node that registers with the taint ``day2net.cluster/network-not-ready`` takes no pods until it has every network. ``apply``,
          ``heal`` and ``watch`` then remove the taint, with ``rbac/day2net-startup-taint.yml``.
        - >-
          The playbook ``fabric`` writes the switches' half of the networks for EOS, NX-OS, Junos and FRR, and a cabling list. With
          ``day2net_switches``, a run also checks the cables and the pairs of switches against LLDP.
        - "``day2net_routed`` advertises tenants and the cluster's own pod network in the default VRF, once every node's BGP session is up."
        - >-
          ``load_balancer`` gives a tenant a MetalLB pool that only its own peers learn, and ``egress_ips`` gives a routed network
          fixed source addresses. Both need ``rbac/day2net-services.yml``.
        - >-
          ``day2net_secondary_networks`` also makes macvlan, ipvlan, SR-IOV, host-device, OVS, VLAN and overlay networks, and trunks.
          ``day2net_secondary_networks_file`` reads networks from a CSV file.
        - >-
          ``day2net_nads``, ``day2net_udns`` and ``day2net_route_advertisements`` take whole objects, as do the modules and roles
          ``nad``, ``udn`` and ``route_advertisement``.
        - >-
          Every playbook ends with a verdict: how the run ended, a line for each network, and what to do next. The result's
          ``schedule`` has every step of the run, and check mode returns the schedule that the real run follows.
      minor_changes:
        - "``day2net_nics`` gives NICs roles by node selector, so one file serves several models of server."
        - Every ``node_selector`` takes ``matchLabels`` and ``matchExpressions``. Tenants and secondary networks take a ``namespace_selector``.
        - An uplink takes ``asn``, so that each rack can have its own AS number.
        - Host networks take ``internal_ports``, ``absent_interfaces``, ``down_nics``, ``lldp`` on a bond, and routes on an interface with no address.
        - A bond can be renamed or removed in the run that moves the tenants' uplinks off it.
        - A localnet's ``exclude_subnets`` takes ranges. Where CUDNs have no localnet topology, a localnet is an attachment and no longer refused.
        - "``day2net_remove`` removes networks by name, with no variables file. ``day2net_forget`` frees the addresses of deleted nodes."
        - "``history`` shows each change's ``day2net_reason``, its changed settings and how far it got, and the diff of one revision."
        - "``heal`` restores any deleted object of a network, and frees a rollout slot that a handler has leaked."
        - >-
          ``export`` writes routed networks, pools, selectors and attachments of any plugin. An object that the variables cannot
          describe comes out whole. A policy that is adopted unchanged is not applied again.
        - >-
          ``verify``, ``heal`` and ``apply`` write Prometheus metrics to ``day2net_metrics_file``, and ``verify`` writes JUnit XML to
          ``day2net_junit_file``. Two rulebooks for Event-Driven Ansible run ``heal`` when an alert fires.
        - Addresses are checked against everything that holds them or hands them out, including localnets, whereabouts and MetalLB.
        - The HTML report starts with the verdict, draws each kind of node once, and stays readable with 500 nodes.
        - Findings use the terms of Kubernetes, nmstate and BGP. ``object-differs`` names the key and both values.
        - Each topic of the manual starts with a complete example and its output, and troubleshooting goes by symptom.
        - A ``day2net_*`` variable, or a key inside one, may be ``omit``.
        - The warning ``server-not-verified`` says that the API server's certificate is not checked. Node access works with impersonation.
        - Runs take less CPU and memory, and a new tenant is ready up to a minute sooner. ``docs/development/benchmarks.md`` has the figures.
        - The playbooks make Ansible poll a waiting task every 20 ms instead of every millisecond, unless ``ansible.cfg`` sets ``internal_poll_interval``.
      bugfixes:
        - >-
          With FRR 10, as on OpenShift 4.22, an IPv4 eBGP session no longer stays Active after a boot or after its uplink is activated.
          Peerings that 1.0.0 wrote get this fix in step 7.
        - A VIP or an egress IP that another tool has added is no longer dropped, or made permanent, by a change of another interface or network.
        - >-
          A node is no longer sent a policy whose parent interface is yet to come or already gone. A bridge keeps its VLAN port when the
          bond under it is replaced, and a node that moves to a shared uplink is not left without one.
        - A dead resolver no longer reaches every node after a failed DNS probe. ``dns.servers`` with only blanks no longer removes the resolvers.
        - >-
          A drain no longer shuts a VM down after a dry run that was throttled or met a spent disruption budget. A network that
          only a running VM's template names is no longer removed without a refusal.
        - >-
          ``heal`` no longer carries out a failed edit, undoes a limited removal, or continues a limited change of layout. It follows an edit
          that changed no object, and gives a new node a peer with a ``password`` without access to the Secrets of frr-k8s.
        - >-
          ``rollback`` gives nodes their old addresses, and undoes edits of an EVPN network or its underlay. A revert also restores what
          earlier failed runs of the same edit changed.
        - >-
          A removal cleans a node that has lost an ``nncp``'s label, and keeps a route rule that the node had before. It is recorded even
          if the objects are gone already, so that ``heal`` does not bring them back.
        - >-
          After a failed edit, the next run retries a policy whose labels alone change, and cleans up what a shared policy made on the other
          nodes. ``node-left-changed`` is no longer given for a node that was rolled back.
        - >-
          A run no longer counts a node as done too early: after a shared uplink's label, with a tenant that was just removed and applied
          again, or with a given FRRConfiguration whose session is down.
        - >-
          A run no longer fails for a healthy node: one that applies its policies again, idles between the nodes of a shared policy, has no
          EVPN uplink, or has yet to load a tenant's routes.
        - A node that changes rack no longer makes a tenant with ``communities`` withdraw the routes of all its nodes.
        - An adoption is no longer refused for a peering with BFD, a CNI plugin's default, or a bridge that shares the primary interface.
        - >-
          ``touches-primary-path`` refuses to remove or reactivate another bridge over the node's primary interface, and no longer
          refuses LLDP on a NIC under ``br-ex``.
        - >-
          NICs that a ``host-device``, ``bond`` or ``SimpleMacvlan`` attachment uses are kept out of bonds and bridges.
          ``namespace-has-network`` also sees hand-made primary networks.
        - >-
          A single 401 no longer ends a run. A proxy's user and password are sent, ``https`` and ``socks5`` proxies work, and
          ``tls-server-name`` is honoured.
        - An ``exec`` plugin that fails is reported with its error, and a ``tokenFile`` is read again while a run lasts.
        - An approval that passes through a workflow's artifacts is no longer refused under ansible-core 2.19.
        - Fixes that led to another refusal are corrected. The summary counts a bundle once, and ``handler_load`` is no longer too low.
    modules:
      - description: Write the configuration that the switches need for the nodes
        name: fabric
        namespace: ''
      - description: Apply a NetworkAttachmentDefinition
        name: nad
        namespace: ''
      - description: Apply a RouteAdvertisements, and wait until the nodes send its
          routes
        name: route_advertisement
        namespace: ''
      - description: Apply a UserDefinedNetwork, and wait until it is created
        name: udn
        namespace: ''
      - description: Heal each node that needs it, until the task is stopped
        name: watch
        namespace: ''
    plugins:
      lookup:
        - description: Give a play its host pattern, and fail if that selects no host
          name: play_hosts
          namespace: null
        - description: Combine the results of a role's tasks (used by the roles)
          name: role_result
          namespace: null
    release_date: '2027-01-01'
