collections:
  projects.locations.repositories: {idPattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}
