apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tills.shop.example.com}
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Till, plural: tills}
  versions:
    - name: v1beta1
      served: true
      storage: false
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                drawer: {type: string}
                currency: {type: string, default: EUR}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
    - {name: v1, served: true, storage: true, schema: *schema}
