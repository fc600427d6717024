types:
  Deployment:
    evidence: discovery Deployment.artifactsGcsBucket
    createOnly: [artifactsGcsBucket]
