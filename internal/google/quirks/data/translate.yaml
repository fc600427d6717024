collections:
  projects.locations.glossaries: {evidence: judgment, id: fullName}

holdings:
  evidence: judgment model-labelled
  data: [AdaptiveMtDataset, Dataset, Glossary, Model]
  none: [GlossaryEntry]
