apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bgppeers.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {kind: BGPPeer, listKind: BGPPeerList, plural: bgppeers, singular: bgppeer}
  # Both versions have the same fields, so no webhook is needed.
  conversion: {strategy: None}
  versions:
    - name: v1beta2
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Address, type: string, jsonPath: .spec.peerAddress}
        - {name: ASN, type: string, jsonPath: .spec.peerASN}
        - {name: BFD Profile, type: string, jsonPath: .spec.bfdProfile}
        - {name: Multi Hops, type: string, jsonPath: .spec.ebgpMultiHop}
      schema:
        openAPIV3Schema:
          description: A router to hold a BGP session with.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              required: [myASN]
              properties:
                myASN: &myASN
                  description: Our AS number.
                  type: integer
                  format: int64
                  minimum: 0
                  maximum: 4294967295
                peerASN: &peerASN
                  description: The router's AS number.
                  type: integer
                  format: int64
                  minimum: 0
                  maximum: 4294967295
                peerAddress: &peerAddress
                  description: The router's IP address.
                  type: string
                sourceAddress: &sourceAddress
                  description: The local address to connect from.
                  type: string
                routerID: &routerID
                  description: Our BGP identifier, as an IPv4 address.
                  type: string
                holdTime: &holdTime
                  description: The hold time to propose, such as 90s.
                  type: string
                  maxLength: 64
                  x-kubernetes-validations: &duration
                    - rule: self.matches('^(0|(([0-9]+[.]?[0-9]*|[.][0-9]+)(ns|us|µs|μs|ms|s|m|h))*)$')
                      message: Write a time with its unit, such as 90s or 1m30s.
                keepaliveTime: &keepaliveTime
                  description: The gap between keepalives, such as 30s.
                  type: string
                  maxLength: 64
                  x-kubernetes-validations: *duration
                password: &password
                  description: The TCP-MD5 key.
                  type: string
                bfdProfile: &bfdProfile
                  description: The BFDProfile that guards the session.
                  type: string
                ebgpMultiHop: &ebgpMultiHop
                  description: The router is more than one hop away.
                  type: boolean
                peerPort:
                  description: The router's TCP port.
                  type: integer
                  default: 179
                  minimum: 1
                  maximum: 16384
                nodeSelectors:
                  description: Only nodes that match one of these connect. Empty allows all.
                  type: array
                  items: &selector
                    type: object
                    x-kubernetes-map-type: atomic
                    properties:
                      matchLabels: {type: object, additionalProperties: {type: string}}
                      matchExpressions:
                        type: array
                        x-kubernetes-list-type: atomic
                        items:
                          type: object
                          required: [key, operator]
                          properties:
                            key: {type: string}
                            operator: {type: string, description: "In, NotIn, Exists or DoesNotExist."}
                            values: {type: array, x-kubernetes-list-type: atomic, items: {type: string}}
                dynamicASN: &dynamicASN
                  description: In place of peerASN, accept our own AS (internal) or any other (external).
                  type: string
                  enum: [internal, external]
                localASN: &localASN
                  description: The AS number to show this router in place of myASN.
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                interface: &interface
                  description: In place of peerAddress, the link on which to find the router (unnumbered peering).
                  type: string
                vrf: &vrf
                  description: The VRF device to connect through.
                  type: string
                connectTime: &connectTime
                  description: The gap between attempts to connect, such as 10s.
                  type: string
                  x-kubernetes-validations:
                    - rule: duration(self) >= duration('1s') && duration(self) < duration('65536s')
                      message: Use a time from 1s to 65535s.
                    - rule: duration(self).getMilliseconds() % 1000 == 0
                      message: Use a whole number of seconds.
                passwordSecret: &passwordSecret
                  type: object
                  description: In place of password, a kubernetes.io/basic-auth Secret in Foghorn's namespace.
                  x-kubernetes-map-type: atomic
                  properties:
                    name: {type: string}
                    namespace: {type: string, description: Ignored.}
                enableGracefulRestart: &enableGracefulRestart
                  description: Ask the router to keep our routes while a speaker restarts.
                  type: boolean
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: This cannot be edited. Delete the BGPPeer and create it again.
                dualStackAddressFamily: &dualStackAddressFamily
                  description: Send routes of both families over this one session.
                  type: boolean
                  default: false
                disableMP: &disableMP
                  description: Deprecated, and has no effect.
                  type: boolean
                  default: false
            status: {type: object}
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: metallb.io/v1beta1 BGPPeer is deprecated; change apiVersion to metallb.io/v1beta2
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Address, type: string, jsonPath: .spec.peerAddress}
        - {name: ASN, type: string, jsonPath: .spec.peerASN}
        - {name: BFD Profile, type: string, jsonPath: .spec.bfdProfile}
        - {name: Multi Hops, type: string, jsonPath: .spec.ebgpMultiHop}
      schema:
        openAPIV3Schema:
          description: A router to hold a BGP session with. Deprecated in favour of v1beta2.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              required: [myASN, peerASN, peerAddress]
              properties:
                myASN: *myASN
                peerASN: *peerASN
                peerAddress: *peerAddress
                sourceAddress: *sourceAddress
                routerID: *routerID
                holdTime: *holdTime
                keepaliveTime: *keepaliveTime
                password: *password
                bfdProfile: *bfdProfile
                ebgpMultiHop: *ebgpMultiHop
                peerPort:
                  description: The router's TCP port.
                  type: integer
                  minimum: 0
                  maximum: 16384
                nodeSelectors:
                  description: Only nodes that match one of these connect. Empty allows all.
                  type: array
                  items:
                    type: object
                    properties:
                      matchLabels: {type: object, additionalProperties: {type: string}}
                      matchExpressions:
                        type: array
                        items:
                          type: object
                          required: [key, operator, values]
                          properties:
                            key: {type: string}
                            operator: {type: string}
                            values: {type: array, minItems: 1, items: {type: string}}
                # MetalLB's v1beta1 lacks these. Without them, an edit through v1beta1 would erase them, and
                # server-side apply would refuse a manifest that moves from v1beta1 to v1beta2.
                dynamicASN: *dynamicASN
                localASN: *localASN
                interface: *interface
                vrf: *vrf
                connectTime: *connectTime
                passwordSecret: *passwordSecret
                enableGracefulRestart: *enableGracefulRestart
                dualStackAddressFamily: *dualStackAddressFamily
                disableMP: *disableMP
            status: {type: object}
