collections:
  projects.locations.environments.userWorkloadsConfigMaps: {id: fullName}
  projects.locations.environments.userWorkloadsSecrets: {id: fullName}
fields:
  UserWorkloadsSecret.data: [secret]
