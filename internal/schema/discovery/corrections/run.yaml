versions:
  v2:
    projects.locations.services: {idPattern: '[a-z](?:[-a-z0-9]{0,47}[a-z0-9])?'}
    projects.locations.jobs: {idPattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}
