apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ipaddresspools.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {kind: IPAddressPool, listKind: IPAddressPoolList, plural: ipaddresspools, singular: ipaddresspool}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Auto Assign, type: boolean, jsonPath: .spec.autoAssign}
        - {name: Avoid Buggy IPs, type: boolean, jsonPath: .spec.avoidBuggyIPs}
        - {name: Addresses, type: string, jsonPath: .spec.addresses}
      schema:
        openAPIV3Schema:
          description: Addresses that LoadBalancer Services may be given.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              required: [addresses]
              properties:
                addresses:
                  description: CIDRs, first-last ranges or single addresses, of either family, used in this order.
                  type: array
                  items: {type: string}
                autoAssign:
                  description: When false, only a Service that asks for this pool or one of its addresses gets one.
                  type: boolean
                  default: true
                avoidBuggyIPs:
                  description: Leave out IPv4 addresses that end in .0 or .255.
                  type: boolean
                  default: false
                serviceAllocation:
                  type: object
                  description: Pins the pool to some Services, which try it before any pool that is not pinned.
                  properties:
                    priority:
                      description: Among pinned pools, 1 is tried first and 0 last.
                      type: integer
                    namespaces:
                      description: Admits these namespaces.
                      type: array
                      items: {type: string}
                    namespaceSelectors:
                      description: Also admits the namespaces that match any of these.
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
                    serviceSelectors:
                      description: Within those namespaces, admits only Services that match any of these.
                      type: array
                      items: *selector
            status:
              type: object
              required: [assignedIPv4, assignedIPv6, availableIPv4, availableIPv6]
              properties:
                assignedIPv4: {type: integer, format: int64, description: IPv4 addresses in use.}
                assignedIPv6: {type: integer, format: int64, description: IPv6 addresses in use.}
                availableIPv4: {type: integer, format: int64, description: IPv4 addresses still free.}
                availableIPv6: {type: integer, format: int64, description: IPv6 addresses still free.}
