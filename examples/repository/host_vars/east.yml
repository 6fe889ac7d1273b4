---
cluster_asn: 64512
storage_subnet: 10.200.1.0/24
amber:
  subnet: 10.10.0.0/16
  uplink: {subnet: 192.0.2.0/24, pool: 192.0.2.10-192.0.2.200}
  leaf: 192.0.2.1
