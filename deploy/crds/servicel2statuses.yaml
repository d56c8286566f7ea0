apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicel2statuses.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {kind: ServiceL2Status, listKind: ServiceL2StatusList, plural: servicel2statuses, singular: servicel2status}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Allocated Node, type: string, jsonPath: .status.node}
        - {name: Service Name, type: string, jsonPath: .status.serviceName}
        - {name: Service Namespace, type: string, jsonPath: .status.serviceNamespace}
      schema:
        openAPIV3Schema:
          description: Which node answers ARP and NDP for a Service. Written by the speakers.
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
                interfaces:
                  description: The interfaces that the advertisements name. Absent when they allow all.
                  type: array
                  items: {type: object, properties: {name: {type: string}}}
