---
breaking_changes:
  - '``render`` and the filter ``manifests`` now give each batch of nodes its own sync wave, where every node used to change
    at once. The first render after the upgrade changes the wave annotations and no spec, so give it all of your variables,
    and renumber any waves of your own that lie between ours. ``day2net_wave_per_batch: false`` keeps the earlier numbers.'
