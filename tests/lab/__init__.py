"""A real API server with stand-ins for kubernetes-nmstate, OVN-Kubernetes and frr-k8s. See README.md."""
