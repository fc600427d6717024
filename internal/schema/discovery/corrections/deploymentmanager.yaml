fields:
  Deployment.id: [output only]
  Deployment.credential: [secret]
  Deployment.target: [input only]
  CompositeType.id: [output only]
  TypeProvider.id: [output only]
  TypeProvider.credential: [secret]
patterns:
  Deployment.name: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
  DeploymentLabelEntry.key: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
  DeploymentLabelEntry.value: '(?:[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?)?'
