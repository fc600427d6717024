collections:
  projects.secrets: {name: Secret, idPattern: '[-_a-zA-Z0-9]{1,255}'}
  projects.locations.secrets: {name: RegionalSecret, idPattern: '[-_a-zA-Z0-9]{1,255}'}
fields:
  SecretPayload.data: [secret]
