collections:
  projects.locations.jobs: {id: fullName}
