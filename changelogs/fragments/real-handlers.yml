---
breaking_changes:
  - >-
    A node whose nmstate handler pod is not ready gives ``no-handler-on-node``, in ``verify`` too. Its last report was
    believed, however old. **Upgrade step:** apply ``rbac/day2net-verify.yml`` again, which may now list pods. Until then
    ``verify`` warns with ``handlers-not-checked``.
  - >-
    ``heal`` deletes a node's policy and makes it anew where the node waits for a slot that nobody holds, as on OpenShift 4.21
    after a failure. **Upgrade step:** apply ``rbac/day2net-heal.yml`` again, which may now delete policies. Until then ``heal``
    says to run ``apply``.
minor_changes:
  - A wait for a VRF asks the node for a report, which takes up to a minute off each new tenant.
  - >-
    ``handler_load`` counts the handlers' conflicts and their waits at a shared policy. It was up to five times too low,
    and ranked ``shared`` too well on small clusters.
  - >-
    ``depends-on-later-policy`` now warns of any policy of your own that needs an interface from another, since names do not
    decide their order.
bugfixes:
  - A failed ping of the gateway is ``policy-failed`` and names the probe. It was reported as a failure of DNS.
  - A tenant that is removed and applied again at once waits for its new VRF.
  - >-
    ``node-left-changed`` is no longer given for a node that was rolled back, from a report of the middle of the attempt.
  - >-
    A node that gets or loses a shared uplink's label is done only when it has applied all its policies again, and a failure of
    any stops the run.
  - On OpenShift up to 4.20, a leaked slot of a shared policy is recovered once ``rollout-slot-leaked`` is accepted.
  - An edit no longer takes the idle time between two nodes of a shared policy for a leaked slot.
  - >-
    ``verify`` waits for a healthy node that applies its policies again, where it failed with ``policy-not-applied``.
  - Removing a shared VLAN uplink together with host networks no longer makes each node apply those again first.
