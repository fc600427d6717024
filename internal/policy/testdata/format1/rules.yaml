version: 1
rules:
- name: owned
  types: ["storage/*"]
  exceptTypes: ["storage/v1:BucketObject"]
  withFields: [labels]
  require: |
    "team" in inputs.labels
  message: each has a team
  advisory: true
  allowUnknownTypes: true
  allowProjectExemptions: true
exemptions:
- rule: owned
  resources: [scratch]
  stacks: [prod]
  projects: [shop]
  reason: it is nobody's
