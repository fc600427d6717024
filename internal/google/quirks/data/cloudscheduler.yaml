collections:
  projects.locations.jobs: {evidence: judgment, id: fullName}

holdings:
  evidence: judgment model-labelled
  none: [Job]
