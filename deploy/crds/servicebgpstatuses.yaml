apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicebgpstatuses.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {kind: ServiceBGPStatus, listKind: ServiceBGPStatusList, plural: servicebgpstatuses, singular: servicebgpstatus}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Node, type: string, jsonPath: .status.node}
        - {name: Service Name, type: string, jsonPath: .status.serviceName}
        - {name: Service Namespace, type: string, jsonPath: .status.serviceNamespace}
      schema:
        openAPIV3Schema:
          description: Which peers one node advertises a Service to. Written by the speakers.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec: {type: object}
            status:
              type: object
              properties:
                node:
                  description: The announcing node.
                  type: string
                  x-kubernetes-validations: &immutable
                    - rule: self == oldSelf
                      message: This cannot be edited. Create a new object instead.
                serviceName: {type: string, x-kubernetes-validations: *immutable}
                serviceNamespace: {type: string, x-kubernetes-validations: *immutable}
                peers:
                  description: Names of BGPPeers.
                  type: array
                  items: {type: string}
