collections:
  projects.locations.glossaries: {id: fullName}
