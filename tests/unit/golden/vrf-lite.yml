---
- apiVersion: v1
  kind: Namespace
  metadata:
    name: amber-apps
    labels:
      k8s.ovn.org/primary-user-defined-network: ''
- apiVersion: k8s.ovn.org/v1
  kind: ClusterUserDefinedNetwork
  metadata:
    name: amber
    labels:
      day2net.cluster/owner: default
      day2net.cluster/kind: vrf-lite
      day2net.cluster/network: amber
  spec:
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
            - amber-apps
    network:
      topology: Layer3
      layer3:
        role: Primary
        subnets:
          - cidr: 10.10.0.0/16
            hostSubnet: 24
- apiVersion: nmstate.io/v1
  kind: NodeNetworkConfigurationPolicy
  metadata:
    name: day2net-70-amber-wk-1-db04de39
    labels:
      day2net.cluster/owner: default
      day2net.cluster/kind: vrf-lite
      day2net.cluster/network: amber
    annotations:
      day2net.cluster/node: wk-1
      day2net.cluster/addresses: '{"ens5.110": ["192.0.2.2"]}'
  spec:
    nodeSelector:
      kubernetes.io/hostname: wk-1
    desiredState:
      interfaces:
        - name: ens5.110
          type: vlan
          state: up
          vlan:
            base-iface: ens5
            id: 110
          controller: amber
          ipv4:
            enabled: true
            dhcp: false
            address:
              - ip: 192.0.2.2
                prefix-length: 24
          ipv6:
            enabled: false
- apiVersion: frrk8s.metallb.io/v1beta1
  kind: FRRConfiguration
  metadata:
    name: day2net-amber-routes-wk-1-46d607df
    namespace: frr-k8s-system
    labels:
      day2net.cluster/owner: default
      day2net.cluster/kind: vrf-lite
      day2net.cluster/routes-of: amber
      day2net.cluster/supplement: routes
    annotations:
      day2net.cluster/node: wk-1
  spec:
    nodeSelector:
      matchLabels:
        kubernetes.io/hostname: wk-1
    raw:
      rawConfig: |
        ip nht resolve-via-default
        vrf amber
         ip route 10.0.0.0/8 192.0.2.1 ens5.110 onlink
        exit-vrf
- apiVersion: frrk8s.metallb.io/v1beta1
  kind: FRRConfiguration
  metadata:
    name: day2net-amber-peers-ad632fd4
    namespace: frr-k8s-system
    labels:
      day2net.cluster/owner: default
      day2net.cluster/kind: vrf-lite
      day2net.cluster/network: amber
  spec:
    bgp:
      routers:
        - asn: 64512
          vrf: amber
          neighbors:
            - address: 192.0.2.1
              asn: 64513
              disableMP: true
              toReceive:
                allowed:
                  mode: all
    nodeSelector:
      matchLabels:
        kubernetes.io/hostname: wk-1
    raw:
      rawConfig: |
        router bgp 64512 vrf amber
         bgp disable-ebgp-connected-route-check
        exit
- apiVersion: frrk8s.metallb.io/v1beta1
  kind: FRRConfiguration
  metadata:
    name: day2net-amber-no-uplink-6c432cd3
    namespace: frr-k8s-system
    labels:
      day2net.cluster/owner: default
      day2net.cluster/kind: vrf-lite
      day2net.cluster/network: amber
      day2net.cluster/no-uplink: 'true'
  spec:
    bgp:
      routers:
        - asn: 64512
          vrf: amber
          neighbors:
            - address: 192.0.2.1
              asn: 64513
              disableMP: true
              toReceive:
                allowed:
                  mode: all
    nodeSelector:
      matchExpressions:
        - key: kubernetes.io/hostname
          operator: NotIn
          values:
            - wk-1
- apiVersion: k8s.ovn.org/v1
  kind: RouteAdvertisements
  metadata:
    name: day2net-amber
    labels:
      day2net.cluster/owner: default
      day2net.cluster/kind: vrf-lite
      day2net.cluster/network: amber
  spec:
    advertisements:
      - PodNetwork
    targetVRF: auto
    nodeSelector: {}
    frrConfigurationSelector:
      matchLabels:
        day2net.cluster/kind: vrf-lite
        day2net.cluster/network: amber
    networkSelectors:
      - networkSelectionType: ClusterUserDefinedNetworks
        clusterUserDefinedNetworkSelector:
          networkSelector:
            matchLabels:
              day2net.cluster/kind: vrf-lite
              day2net.cluster/network: amber
