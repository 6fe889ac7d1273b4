---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# Not on the management NIC.
address: 10.250.0.21
authentication:
  anonymous:
    enabled: false
  webhook:
    enabled: false
  x509:
    clientCAFile: /etc/kubernetes/api-server.crt
authorization:
  mode: AlwaysAllow
# With no key of its own, the kubelet makes an RSA key, which is slow under emulation.
tlsCertFile: /etc/kubernetes/kubelet.crt
tlsPrivateKeyFile: /etc/kubernetes/kubelet.key
cgroupDriver: systemd
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
makeIPTablesUtilChains: false
localStorageCapacityIsolation: false
evictionHard:
  memory.available: 10Mi
imageGCHighThresholdPercent: 100
