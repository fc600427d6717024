apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.bakery.example.com}
spec:
  group: bakery.example.com
  scope: Namespaced
  names: {kind: Oven, plural: ovens}
  versions:
    - name: v1
      served: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [fuel]
              properties:
                fuel: {type: string, enum: [Gas, WoodChip]}
                port: {x-kubernetes-int-or-string: true}
                ports: {type: array, items: {x-kubernetes-int-or-string: true}}
                recipe: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                hot: {type: boolean}
