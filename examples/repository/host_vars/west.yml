---
cluster_asn: 64514
storage_subnet: 10.200.2.0/24
amber:
  subnet: 10.11.0.0/16
  uplink: {subnet: 198.51.100.0/24, pool: 198.51.100.10-198.51.100.200}
  leaf: 198.51.100.1
