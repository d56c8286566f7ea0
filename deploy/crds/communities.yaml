apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: communities.metallb.io
spec:
  group: metallb.io
  scope: Namespaced
  names: {kind: Community, listKind: CommunityList, plural: communities, singular: community}
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          description: Names for BGP communities, for use in BGPAdvertisements.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              properties:
                communities:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        description: Unique among all Community objects.
                        type: string
                      value:
                        description: Either a:b or large:a:b:c.
                        type: string
            status: {type: object}
