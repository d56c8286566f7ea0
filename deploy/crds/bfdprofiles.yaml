apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bfdprofiles.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {kind: BFDProfile, listKind: BFDProfileList, plural: bfdprofiles, singular: bfdprofile}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Passive Mode, type: boolean, jsonPath: .spec.passiveMode}
        - {name: Transmit Interval, type: integer, jsonPath: .spec.transmitInterval}
        - {name: Receive Interval, type: integer, jsonPath: .spec.receiveInterval}
        - {name: Multiplier, type: integer, jsonPath: .spec.detectMultiplier}
      schema:
        openAPIV3Schema:
          description: BFD settings that a BGPPeer can name.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              properties:
                receiveInterval:
                  description: The shortest gap between control packets from the peer, in ms. Unset means 300.
                  type: integer
                  format: int32
                  minimum: 10
                  maximum: 60000
                transmitInterval:
                  description: The shortest gap between control packets to the peer, in ms. Unset means 300.
                  type: integer
                  format: int32
                  minimum: 10
                  maximum: 60000
                detectMultiplier:
                  description: How many missed packets end the session. Unset means 3.
                  type: integer
                  format: int32
                  minimum: 2
                  maximum: 255
                echoMode:
                  description: Send echo packets. Single-hop sessions only.
                  type: boolean
                echoInterval:
                  description: The gap between echo packets, in ms. Unset means 50.
                  type: integer
                  format: int32
                  minimum: 10
                  maximum: 60000
                passiveMode:
                  description: Stay silent until the peer has spoken.
                  type: boolean
                minimumTtl:
                  description: On a multihop session, drop packets that arrive with a lower TTL.
                  type: integer
                  format: int32
                  minimum: 1
                  maximum: 254
            status: {type: object}
