apiVersion: metallb.io/v1beta1
kind: BGPPeer
metadata: {name: firewall, namespace: metallb-system}
spec: {myASN: 64513, peerASN: 64513, peerAddress: 172.22.0.1, holdTime: 3m0s, routerID: "", password: ""}
---
apiVersion: metallb.io/v1beta2
kind: BGPPeer
metadata: {name: spare, namespace: metallb-system} # Refused
spec: {myASN: "64513", peerASN: "64512", peerAddress: 172.22.0.2}
---
apiVersion: metallb.io/v1beta2
kind: BGPPeer
metadata: {name: test, namespace: metallb-system} # Refused
spec: {myASN: 64513, peerASN: 64512, peerAddress: 172.22.0.3, holdTime: "90"}
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata: {name: routed, namespace: metallb-system}
spec: {addresses: [172.22.50.10/24]}
---
apiVersion: metallb.io/v1beta1
kind: BGPAdvertisement
metadata: {name: all, namespace: metallb-system}
spec: {}
---
apiVersion: metallb.io/v1beta1
kind: L2Advertisement
metadata: {name: left-over, namespace: metallb-system}
spec: {}
