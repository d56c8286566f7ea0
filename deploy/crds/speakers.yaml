apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: speakers.foghorn.dev
spec:
  group: foghorn.dev
  scope: Namespaced
  names: {kind: Speaker, listKind: SpeakerList, plural: speakers, singular: speaker}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - {name: Link, type: string, jsonPath: ".status.links[0].name"}
        - {name: MAC, type: string, jsonPath: ".status.links[0].mac"}
        - {name: State, type: string, jsonPath: ".status.links[0].state"}
        - {name: Peer, type: string, jsonPath: ".status.bgpSessions[0].peer", priority: 10}
        - {name: Session, type: string, jsonPath: ".status.bgpSessions[0].state", priority: 10}
        - {name: Last Error, type: string, jsonPath: ".status.bgpSessions[0].lastError", priority: 10}
      schema:
        openAPIV3Schema:
          description: What others need to know of one node's speaker, which writes it. It has the node's name.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            status:
              type: object
              properties:
                links:
                  description: The interfaces on which it could announce, the preferred one first.
                  type: array
                  items:
                    type: object
                    required: [name, mac, state]
                    properties:
                      name: {type: string}
                      mac: {type: string}
                      state:
                        description: >-
                          Recovering has carrier again, but lost it too recently to be given more addresses.
                          Lost had carrier and has none now. Idle never had any.
                        type: string
                        enum: [Up, Recovering, Lost, Idle]
                      families: {type: array, items: {type: string, enum: [IPv4, IPv6]}}
                      addresses: {type: array, items: {type: string}}
                bgpSessions:
                  description: One for each BGPPeer that is in force on the node, in order of name.
                  type: array
                  items:
                    type: object
                    required: [peer, state]
                    properties:
                      peer: {type: string, description: The name of the BGPPeer.}
                      address: {type: string, description: Absent until an unnumbered peer has been heard.}
                      state: {type: string, enum: [Connecting, Established]}
                      lastError: {type: string, description: Why it last failed. This stays when it is up again.}
                      warnings: {type: array, items: {type: string}}
                      bfd: {type: string, enum: [Up, Down]}
                      holdSeconds: {type: integer}
                      keepaliveSeconds: {type: integer}
                      families: {type: array, items: {type: string, enum: [IPv4, IPv6]}}
                      gracefulRestart: {type: boolean, description: Whether both ends offered it.}
                      prefixesSent: {type: integer, description: Counted once the routes have been still for a second.}
