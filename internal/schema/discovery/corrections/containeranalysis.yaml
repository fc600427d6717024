collections:
  projects.notes: {name: Note}
  projects.occurrences: {name: Occurrence}
