collections:
  projects.secrets: {name: Secret, idPattern: '[-_a-zA-Z0-9]{1,255}'}
  projects.locations.secrets: {name: RegionalSecret, idPattern: '[-_a-zA-Z0-9]{1,255}'}
fields:
  SecretPayload.data: [secret]
  Secret.replication: [not immutable] # its encryption keys can change; the quirks list the parts that cannot
  Rotation.rotationPeriod: [not input only] # reads show it
