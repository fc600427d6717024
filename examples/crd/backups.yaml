# After a change here, run: purlin add --from backups.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.storage.example.com
spec:
  group: storage.example.com
  scope: Namespaced
  names:
    kind: Backup
    plural: backups
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [schedule, volumes]
              properties:
                schedule:
                  type: string
                mode:
                  type: string
                  enum: [Full, Incremental]
                  default: Full
                keep:
                  x-kubernetes-int-or-string: true
                volumes:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [claim]
                  items:
                    type: object
                    required: [claim]
                    properties:
                      claim:
                        type: string
                      compress:
                        type: boolean
                driverOptions:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                lastCompleted:
                  type: string
                  format: date-time
