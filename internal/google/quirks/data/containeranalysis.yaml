collections:
  projects.notes: {evidence: judgment, name: Note}
  projects.occurrences: {evidence: judgment, name: Occurrence}

holdings:
  evidence: judgment model-labelled
  none: [LocationNote, LocationOccurrence, Note, Occurrence, ProviderNote]
