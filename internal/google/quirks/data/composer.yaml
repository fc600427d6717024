collections:
  projects.locations.environments.userWorkloadsConfigMaps: {evidence: judgment, id: fullName}
  projects.locations.environments.userWorkloadsSecrets: {evidence: judgment, id: fullName}

objects:
  UserWorkloadsSecret: {evidence: judgment, secret: [data]}

holdings:
  evidence: judgment model-labelled
  data: [Environment]
  none: [UserWorkloadsConfigMap, UserWorkloadsSecret]
