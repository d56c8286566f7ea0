apiVersion: metallb.io/v1beta1
kind: BFDProfile
metadata: {name: fast, namespace: metallb-system}
spec: {receiveInterval: 150, transmitInterval: 150, detectMultiplier: 3}
---
apiVersion: v1
kind: Secret
metadata: {name: tor-auth, namespace: metallb-system}
type: kubernetes.io/basic-auth
stringData: {password: "lab-only-example"}
---
apiVersion: metallb.io/v1beta2
kind: BGPPeer
metadata: {name: rack1-a, namespace: metallb-system}
spec:
  myASN: 4200000101
  peerASN: 65010
  peerAddress: 10.61.1.2
  holdTime: 9000ms
  keepaliveTime: 3s
  bfdProfile: fast
  passwordSecret: {name: tor-auth, namespace: metallb-system}
  nodeSelectors: [{matchLabels: {rack: "1"}}]
---
apiVersion: metallb.io/v1beta2
kind: BGPPeer
metadata: {name: rack1-b, namespace: metallb-system}
spec:
  myASN: 4200000101
  peerASN: 65010
  peerAddress: 10.61.1.3
  peerPort: 179
  holdTime: 1m30s
  enableGracefulRestart: true
  nodeSelectors: [{matchLabels: {rack: "1"}}]
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: public, namespace: metallb-system}
spec: {addresses: [198.51.100.0/24], avoidBuggyIPs: true}
---
apiVersion: metallb.io/v1beta1
kind: Community
metadata: {name: names, namespace: metallb-system}
spec: {communities: [{name: no-export, value: "65535:65281"}]}
---
apiVersion: metallb.io/v1beta1
kind: BGPAdvertisement
metadata: {name: hosts, namespace: metallb-system}
spec:
  ipAddressPools: [public]
  localPref: 100
  communities: [no-export, "65010:20", "large:4200000101:1:7"]
---
apiVersion: metallb.io/v1beta1
kind: BGPAdvertisement
metadata: {name: summary, namespace: metallb-system}
spec: {ipAddressPools: [public], aggregationLength: 24}
