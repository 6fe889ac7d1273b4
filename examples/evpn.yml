---
# VMs in the same subnet as bare-metal servers on an EVPN fabric. The VNIs come from the fabric's manager.
day2net_evpn:
  asn: 64512
  fabric_asn: 4200000001
  vtep:
    name: fabric
    ipv4: {subnet: 198.51.100.0/24, pool: 198.51.100.10-198.51.100.200}
  remote_vteps: [192.0.2.0/28]
  uplinks:
    - interface: ens6
      ipv4: {subnet: 203.0.113.0/24, pool: 203.0.113.10-203.0.113.200}
      peers: [{address: 203.0.113.1, asn: 4200000001}]
  networks:
    - name: jade
      namespaces: [jade-vms]
      subnets: [10.30.0.0/24]
      l2_vni: 10300
      l3_vni: 50300
      fabric_ranges: [10.30.0.128-10.30.0.254]
      fabric_gateway_mac: "0a:58:0a:1e:00:01"
