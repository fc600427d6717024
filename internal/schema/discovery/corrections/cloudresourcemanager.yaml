collections:
  projects: {id: body, idArg: projectId, idPattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'}
