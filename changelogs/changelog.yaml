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
