#!/bin/sh
# The pull-request check: each cluster's plan and refusals, from its snapshot. It needs no kubeconfig and no Vault password.
set -eu
cd "$(dirname "$0")"
mkdir -p plans
# A snapshot holds no password to compare with, so any value will do. Add a line for each value in vault.yml.
exec ansible-playbook day2net.cluster.apply --check --diff \
  -e vault_leaf_password=placeholder \
  -e day2net_clusters=clusters \
  -e day2net_snapshot=snapshots \
  -e day2net_report_file=plans/plan.html
