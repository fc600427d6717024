collections:
  projects.locations.queues: {id: fullName}
