collections:
  projects.locations.triggers: {id: server, idField: id}
