apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bgpadvertisements.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {kind: BGPAdvertisement, listKind: BGPAdvertisementList, plural: bgpadvertisements, singular: bgpadvertisement}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: IPAddressPools, type: string, jsonPath: .spec.ipAddressPools}
        - {name: IPAddressPool Selectors, type: string, jsonPath: .spec.ipAddressPoolSelectors}
        - {name: Peers, type: string, jsonPath: .spec.peers}
        - {name: Node Selectors, type: string, jsonPath: .spec.nodeSelectors, priority: 10}
      schema:
        openAPIV3Schema:
          description: Has nodes send routes for the addresses of some pools to BGP peers.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              x-kubernetes-validations:
                - rule: >-
                    !has(self.serviceSelectors) || size(self.serviceSelectors) == 0 ||
                    (self.aggregationLength == 32 && self.aggregationLengthV6 == 128)
                  message: An aggregate would cover Services that serviceSelectors leaves out. Remove the selectors or the aggregation.
              properties:
                ipAddressPools:
                  description: Pools to announce, by name. With no names and no selectors, every pool.
                  type: array
                  items: {type: string}
                ipAddressPoolSelectors:
                  description: Further pools to announce, by label.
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
                nodeSelectors:
                  description: Only nodes that match one of these announce. Empty allows all.
                  type: array
                  items: *selector
                serviceSelectors:
                  description: Only Services that match one of these are announced. Empty allows all.
                  type: array
                  items: *selector
                peers:
                  description: Names of the BGPPeers to send to. Empty means all.
                  type: array
                  items: {type: string}
                aggregationLength:
                  description: The prefix length of IPv4 routes.
                  type: integer
                  format: int32
                  default: 32
                  minimum: 1
                aggregationLengthV6:
                  description: The prefix length of IPv6 routes.
                  type: integer
                  format: int32
                  default: 128
                localPref:
                  description: LOCAL_PREF, which only iBGP peers are sent.
                  type: integer
                  format: int32
                communities:
                  description: Each is a:b, large:a:b:c, or a name that a Community defines.
                  type: array
                  items: {type: string}
            status: {type: object}
