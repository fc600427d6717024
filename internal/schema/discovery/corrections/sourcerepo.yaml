collections:
  projects.repos: {id: fullName}
