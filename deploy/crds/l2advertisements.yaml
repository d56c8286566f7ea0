apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: l2advertisements.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {kind: L2Advertisement, listKind: L2AdvertisementList, plural: l2advertisements, singular: l2advertisement}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: IPAddressPools, type: string, jsonPath: .spec.ipAddressPools}
        - {name: IPAddressPool Selectors, type: string, jsonPath: .spec.ipAddressPoolSelectors}
        - {name: Interfaces, type: string, jsonPath: .spec.interfaces}
        - {name: Node Selectors, type: string, jsonPath: .spec.nodeSelectors, priority: 10}
      schema:
        openAPIV3Schema:
          description: Has one node answer ARP and NDP for each address of some pools.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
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
                interfaces:
                  description: Exact names of the interfaces to answer on. Empty means every usable one.
                  type: array
                  items: {type: string}
                preferredNodeSelectors:
                  description: Ranks the eligible nodes. The highest sum of matched weights wins.
                  type: array
                  items:
                    type: object
                    required: [preference, weight]
                    properties:
                      weight: {type: integer, format: int32, minimum: 1, maximum: 100}
                      preference: *selector
            status: {type: object}
